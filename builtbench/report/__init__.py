"""The static site and its data files, and the sheets that people mark."""
