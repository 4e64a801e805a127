"""The instructor's side: collecting folders, ballots and standings."""
