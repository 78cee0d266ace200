"""The verifier and its metrics."""
