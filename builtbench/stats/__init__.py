"""Scores and their intervals. docs/scoring.md gives the method."""
