"""Readers and writers of third-party vector file formats."""
