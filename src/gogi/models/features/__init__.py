"""Fixed features of senses and of pairs of senses."""
