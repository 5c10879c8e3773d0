"""The config: its model, and how it is read from files."""
