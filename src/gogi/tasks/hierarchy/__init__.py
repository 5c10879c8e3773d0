"""Link prediction in the sense hierarchy (Ishii and Sasaki)."""
