"""What a grammar does and what is wrong with it."""
