"""Word vectors, sense vectors and pretrained transformers."""
