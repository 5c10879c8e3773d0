"""Resolves, validates and runs a pretrained transformer."""
