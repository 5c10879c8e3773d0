"""The report of the word sense disambiguation task."""
