"""Distributes corpus blocks round-robin over shards, so that each shard is a sample of the whole corpus."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from itertools import cycle, islice
from pathlib import Path

from gogi import progress
from gogi.errors import GogiError
from gogi.io.json_lines import is_json, parse_json_records
from gogi.io.schema import format_names
from gogi.io.text_files import check_text, open_bytes, open_text, read_numbered_lines, wrap_read_errors
from gogi.text.mediawiki import extract_articles, is_dump, read_page_blocks

Block = tuple[int, bytes]  # the first line number, and the UTF-8 content
_BLOCK_SIZE = 1 << 18
_SNIFF_LENGTH = 4096
_LINES_PER_BLOCK = 5_000
_DOC_TAG = re.compile(r'<doc id="[^<>\n]*>|</doc>')  # WikiExtractor wraps each article in these


def shard_file(path: Path, shard_paths: Sequence[Path], language: str | None = None) -> None:
    """Distribute `path`, a MediaWiki dump, JSON Lines or plain text, over `shard_paths`.

    `language` selects the candidate encodings.

    Raises:
        GogiError: the file is unreadable or malformed.
    """
    if is_dump(path):
        with wrap_read_errors(path), open_bytes(path) as dump:
            _write_shards(read_page_blocks(dump, path, 4 * _BLOCK_SIZE), shard_paths, str(path))
    elif _is_json_corpus(path, language):
        _write_shards(_read_json_blocks(path, language), shard_paths, None)
    else:
        _write_shards(_read_text_blocks(path, language), shard_paths, None)


def shard_lines(lines: Iterator[str], shard_paths: Sequence[Path]) -> None:
    """Distribute the plain text `lines` over `shard_paths`."""
    batches = iter(lambda: list(islice(lines, _LINES_PER_BLOCK)), [])
    _write_shards(((0, "\n".join(batch).encode()) for batch in batches), shard_paths, None)


def read_shard_texts(shard_path: Path) -> Iterator[str]:
    """Yield the plain text of each block in `shard_path`. A block has many lines."""
    with shard_path.open("rb") as file:
        dump_path = json.loads(file.readline())
        for header in file:
            line_number, size = map(int, header.split())
            yield (
                "\n".join(extract_articles(file.read(size), dump_path, line_number))
                if dump_path
                else file.read(size).decode()
            )


def _write_shards(blocks: Iterable[Block], shard_paths: Sequence[Path], dump_path: str | None) -> None:
    """Write each shard: `dump_path` as a JSON line, then its blocks, each after a `line_number size` header."""
    with ExitStack() as stack:
        files, byte_count = [stack.enter_context(shard_path.open("wb")) for shard_path in shard_paths], 0
        for file in files:
            file.write(f"{json.dumps(dump_path)}\n".encode())
        for file, (line_number, block) in zip(cycle(files), blocks):
            file.write(b"%d %d\n%b" % (line_number, len(block), block))
            byte_count += len(block)
            progress.update("reading the corpus (MB)", byte_count // 10**6)


def _read_text_blocks(path: Path, language: str | None) -> Iterator[Block]:
    line_number = 1
    with open_text(path, language=language) as file:
        while text := file.read(_BLOCK_SIZE) + file.readline(_BLOCK_SIZE):
            check_text(text, path, line_number)
            if line_number == 1 and text.lstrip().startswith(("<mediawiki", "<?xml")):
                raise GogiError("this XML is not in a MediaWiki dump's encoding. Save it as UTF-8.", path, 1)
            yield line_number, _DOC_TAG.sub("", text.replace("\ufeff", "")).encode()
            line_number += text.count("\n")


def _is_json_corpus(path: Path, language: str | None) -> bool:
    """Return whether `path` is JSON, from a bounded prefix, because a line of plain text can have any length."""
    with open_text(path, language=language) as file:
        return is_json(path, list(enumerate(file.read(_SNIFF_LENGTH).lstrip("\ufeff").split("\n"), 1)))


def _read_json_blocks(path: Path, language: str | None) -> Iterator[Block]:
    """Yield the `text` fields of JSON Lines, as WikiExtractor's --json and Hugging Face datasets write them."""
    texts, length = list[str](), 0
    for line_number, record in parse_json_records(read_numbered_lines(path, language=language), path):
        text = record.get("text", False)
        if not isinstance(text, str | None):
            message = f"this record has no string field `text`; its fields are {format_names(list(record))}."
            raise GogiError(f"{message} Put the prose in `text`.", path, line_number)
        texts.append((text or "").replace("\0", " "))
        length += len(texts[-1])
        if length >= _BLOCK_SIZE:
            yield 0, "\n".join(texts).encode()
            texts, length = [], 0
    yield 0, "\n".join(texts).encode()
