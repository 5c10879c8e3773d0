"""Finds misplaced and duplicate senses."""
