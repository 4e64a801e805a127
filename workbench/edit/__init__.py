"""Changing a team's files, and trying each change before it is made."""
