"""The checks behind the Problems pane and `cgw check`. `check.find_problems` runs them all."""
