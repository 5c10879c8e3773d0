"""The built-in edits. Each is a function, in the module of the same name, from a sense to its new definition.

An edit returns None to drop the sense. One with a second parameter receives a `SenseLookup`. Circled numbers are those
of Ishii and Sasaki, section 3.2.
"""
