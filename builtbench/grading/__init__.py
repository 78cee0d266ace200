"""Reply to fields to score."""
