"""Treebanks, and the grammars that are estimated from them."""
