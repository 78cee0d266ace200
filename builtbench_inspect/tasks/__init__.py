"""One task for each thing that can be run."""
