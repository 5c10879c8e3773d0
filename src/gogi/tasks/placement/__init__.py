"""Placement of a sense under its parent, evaluated by cross-validation."""
