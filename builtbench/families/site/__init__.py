"""The Site & Urban track."""
