"""Pure functions that decide the keys, a module for each physical subject."""
