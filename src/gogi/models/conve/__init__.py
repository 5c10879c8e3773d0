"""ConvE, with head embeddings from a table or from definitions."""
