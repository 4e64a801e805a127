"""One async function for each command that asks questions or runs long work."""
