"""Building blocks for the panes and screens."""
