"""Weights and S2, learned from sentences, marks and pinned parses."""
