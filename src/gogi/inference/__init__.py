"""Loads a trained model once, and answers queries with it."""
