"""Trees, their heads and charts as text and as pictures."""
