"""Prints results to stdout and notices to stderr."""

import sys
from collections.abc import Iterable, Sequence
from itertools import batched
from pathlib import Path

from gogi import progress
from gogi.io.output_tables import Columns, Rows, format_line, format_value, write_rows

SENSE_COLUMNS = {"score": float, "sense_id": str, "headword": str, "definition": str}
_ROWS_PER_BATCH, _MAX_EXAMPLES = 5000, 10


def print_lines(lines: Iterable[str]) -> None:
    progress.clear()
    sys.stdout.writelines(f"{line}\n" for line in lines)


def print_notice(message: str) -> None:
    progress.clear()
    print(f"gogi: notice: {message}", file=sys.stderr)


def format_examples(items: Sequence[str]) -> str:
    """Return the first few of `items`, for a notice."""
    return ", ".join(items[:_MAX_EXAMPLES]) + ", …" * (len(items) > _MAX_EXAMPLES)


def emit_rows(columns: Columns, rows: Rows, output: Path | None, separator: str = "\t") -> None:
    """Write `rows` to the file `output`, or else print them as they come. `separator` applies to plain text."""
    if output:
        write_rows(output, columns, rows, separator)
        return
    for batch in batched((list(map(format_value, row)) for row in rows), _ROWS_PER_BATCH):
        print_rows(list(columns), batch, separator)


def print_rows(header: Sequence[str], rows: Iterable[Sequence[str]], separator: str = "\t") -> None:
    """Print a table on a terminal, and otherwise `rows` with `separator`, without the `header`."""
    if not sys.stdout.isatty():
        print_lines(format_line(row, separator) for row in rows)
        return
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    columns = [Column(Text(name), overflow="fold") for name in header]  # Japanese has no spaces to wrap at
    columns[0].no_wrap = True  # it identifies the row
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in rows:
        table.add_row(*map(Text, row))  # Text, because a definition can look like markup
    progress.clear()
    Console().print(table)
