"""The version. Separate from `__init__`, so that it is in no cache key by way of that module."""

VERSION = "0.6.0"
