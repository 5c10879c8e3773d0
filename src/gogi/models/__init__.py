"""The models, and the text encoders and features that they share."""
