"""The results table, and the figures and comparisons that are read from it."""
