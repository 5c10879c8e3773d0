"""The decisions that a user makes on the audit, and the corrected dictionary that follows from them."""
