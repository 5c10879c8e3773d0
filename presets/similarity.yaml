# The default experiment, with spaCy's larger English vectors in addition to Google's. They are a 310 MB download.
similarity:
  vectors: [googlenews, spacy]
