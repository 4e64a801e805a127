"""From a download to frozen teams, their samples and their ballots."""
