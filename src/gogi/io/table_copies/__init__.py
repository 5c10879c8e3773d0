"""Copies a user's table in its own format, with some cells changed and some rows removed."""
