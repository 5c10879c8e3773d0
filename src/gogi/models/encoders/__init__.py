"""Text encoders, which map a collated batch of texts to vectors."""
