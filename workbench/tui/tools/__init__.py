"""The commands that open a view or run long work. The engine is imported inside their jobs."""
