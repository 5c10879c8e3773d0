"""Tokenizers, and tokenization of the corpus and the definitions."""
