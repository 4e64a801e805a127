"""Normal forms, and folders that a course grader can read."""
