"""Advice that knows the language: the referee, the forecast, practice, hints and fixes."""
