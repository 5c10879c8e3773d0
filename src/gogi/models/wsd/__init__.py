"""The `wsd` model, which scores a word in context against senses that it reads from their definitions."""
