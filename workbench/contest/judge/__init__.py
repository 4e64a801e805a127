"""Ballots in files and on phones, and the votes on them."""
