"""Edits, and the settings that combine them."""
