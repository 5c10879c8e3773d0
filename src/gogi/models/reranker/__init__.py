"""`reranker`: retrieves candidate parents, and scores them with a small network over pair features."""
