"""`dual`: a bi-encoder combined with a scorer of pair features."""
