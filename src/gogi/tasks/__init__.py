"""Each task's data, baselines and metrics."""
