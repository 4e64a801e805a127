"""Where S1 gets stuck on a sentence."""
