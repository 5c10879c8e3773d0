"""Scores a short list of candidates from pair features. The reranker and the `wsd` model share this."""
