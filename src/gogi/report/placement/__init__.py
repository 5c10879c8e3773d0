"""The report of the placement task."""
