"""What the app knows. The Session writes it; panes and tools read it, and ask for changes."""
