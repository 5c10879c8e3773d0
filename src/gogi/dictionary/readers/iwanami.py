"""Reads the text form of the Iwanami dictionary that Ishii and Sasaki's figures show."""

import re
from pathlib import Path

from gogi.config.model import DictionaryConfig
from gogi.dictionary.model import Dictionary, Sense
from gogi.dictionary.readers.iwanami_ids import IwanamiBuilder, parse_heading
from gogi.errors import GogiError
from gogi.io.text_files import normalize_characters, read_numbered_lines

_HEADWORD = re.compile(r"headword(?![a-z])[\s:：]*(.*)", re.IGNORECASE)
_SENSE = re.compile(r"(([0-9]{1,9})(?:-([0-9]{1,9})){4})(?!-?[0-9])(.*)")
_SENSE_ID_PREFIX = re.compile(r"\d+(?:\W\d+){3}")
_FORMAT_HINT = "`Headword たたむ【畳む】` or a sense such as `7001-0-0-1-0 <1>…`"


def read_iwanami(path: Path, options: DictionaryConfig) -> Dictionary:
    """Return the dictionary in the text file `path`, with the conventions of `options.language`.

    Raises:
        GogiError: a line is malformed, a sense id is a duplicate, or the file has no senses.
    """
    builder = IwanamiBuilder()
    entry: Sense | None = None
    entry_number: int | None = None
    for line_number, raw_line in read_numbered_lines(path, language=options.language):
        line, location = raw_line.replace("\t", " ").strip(), (path, line_number)
        if match := _HEADWORD.fullmatch(line):
            entry, entry_number = parse_heading(normalize_characters(match[1]), options.language, location), None
        elif match := _SENSE.fullmatch(line):
            sense_id, first_level, last_level, definition = match.groups()
            if re.fullmatch(r"0\d+|\d{3,}", last_level) and re.match(r"[\w.,]", definition):
                message = f"the end of the id in {sense_id + definition[:10]!r} is ambiguous"
                raise GogiError(f"{message}. Put a space after it.", *location)
            if entry is None or entry_number not in (None, int(first_level)):
                raise GogiError(f"sense {sense_id} starts an entry. Put its `Headword` line above it.", *location)
            entry_number = int(first_level)
            builder.add_entry_sense(entry, sense_id, definition, location)
        elif line and (entry or _SENSE_ID_PREFIX.match(line)):
            raise GogiError(f"can't read {line[:40]!r}. Each line must be {_FORMAT_HINT}.", *location)
        elif line:
            builder.add_unread_line(line, location)  # a title above the first entry
    return builder.build_dictionary(path, f"in `iwanami`, each line is {_FORMAT_HINT}")
