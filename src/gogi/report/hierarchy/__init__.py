"""The report of the hierarchy task (Ishii and Sasaki)."""
