"""Word and sense similarity (Kanada, Kobayashi and Hayashi)."""
