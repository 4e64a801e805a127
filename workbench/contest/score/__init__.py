"""From the verdicts to the standings and the grade book."""
