"""Finds the recurring patterns in a dictionary's definitions, as regular expressions for custom edits.

`structures` and `phrases` propose candidates, `ranking` selects and orders them, and `table` counts and stores them.
No module knows the words of any language.
"""
