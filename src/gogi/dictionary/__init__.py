"""The dictionary model, its notation, and the readers."""
