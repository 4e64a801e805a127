"""cgw: a terminal workbench for Competitive Grammar Writing."""
