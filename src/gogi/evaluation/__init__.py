"""Ranking metrics, confidence intervals, score tables and verdicts, for any task."""
