"""The three rungs of help, as pages of rows. They are built off the UI thread."""
