"""Third-party data: its sources, and the download cache."""
