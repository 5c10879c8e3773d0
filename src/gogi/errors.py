"""The error type that is reported to users without a traceback."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

ERROR_PREFIX = "gogi: error: "


class GogiError(Exception):
    """An error in the user's input or environment. The message gives its location and the fix."""

    def __init__(self, message: str, file: object = None, line: int | None = None) -> None:
        location = f"{file}, line {line}: " if line else f"{file}: " if file else ""
        super().__init__(location + message)


@contextmanager
def report_user_errors() -> Iterator[None]:
    """Exit with a one-line message, instead of a traceback, on a GogiError or an OSError."""
    try:
        yield
    except (GogiError, OSError) as error:
        sys.exit(f"{ERROR_PREFIX}{error}")
    except KeyboardInterrupt:
        sys.exit(130)
