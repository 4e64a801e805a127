"""Text to rules and back."""
