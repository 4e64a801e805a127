"""Reads NLTK's notation."""
