"""Applies corrections to a copy of the source file, in its own format."""
