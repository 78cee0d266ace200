"""The Climate & Performance track."""
