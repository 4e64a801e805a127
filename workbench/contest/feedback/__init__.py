"""What each team is told afterwards."""
