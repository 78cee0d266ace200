"""The Building track."""
