"""The `builtbench` command."""
