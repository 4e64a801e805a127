"""What to change, so that S1 stops saying a bad sentence. Start at `fixer.Fixer`."""
