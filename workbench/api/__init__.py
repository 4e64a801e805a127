"""The grammar and the parses that `import workbench` offers, and that the commands call."""
