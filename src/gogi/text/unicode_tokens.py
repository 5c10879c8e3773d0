"""The tokens of a language that has no tokenizer of its own."""

import regex

# A Chinese character, a word, or a symbol. Unlike `re`, `regex` counts a combining mark as part of a word.
UNICODE_TOKEN = regex.compile(r"\p{Han}|[^\W_\p{Han}]+|[^\s\x1c-\x1f_]")
