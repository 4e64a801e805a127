"""What to add, so that S1 parses a sentence that it misses. Start at `hinter.find_hints`."""
