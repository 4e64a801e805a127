"""Treebanks, the parsers that are trained on them, and how well those parse."""
