"""Cache keys, the artifact cache and the run manifest."""
