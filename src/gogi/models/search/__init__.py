"""The reverse dictionary: it finds senses from a description."""
