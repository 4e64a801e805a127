"""Exact inference for any probabilistic context-free grammar."""
