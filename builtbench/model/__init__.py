"""Frozen records that the rest of the benchmark passes around."""
