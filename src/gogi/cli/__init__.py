"""The `gogi` command."""

from gogi.cli.app import main

__all__ = ["main"]
