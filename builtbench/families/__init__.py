"""Questions, grouped by subject. A family is a module, its templates and a catalogue line."""
