"""Reads cgw's notation. Start at `reader.read_grammar`."""
