"""The soundness checks. docs/soundness.md gives the rules that they are numbered by."""
