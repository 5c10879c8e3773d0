"""One module for each stage. A case yields a comparison for each peer and size."""
