"""File input and output: user-supplied tables and text, gogi's own file formats, and atomic writes."""
