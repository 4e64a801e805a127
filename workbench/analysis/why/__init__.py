"""Why S1 misses a sentence, and what to add."""
