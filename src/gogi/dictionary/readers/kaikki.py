"""Reads a Wiktionary from the JSON Lines that wiktextract produces and kaikki.org distributes."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ValidationError, model_validator

from gogi.config.model import DictionaryConfig
from gogi.dictionary.builder import (
    MAX_NESTING_DEPTH,
    DictionaryBuilder,
    SourceLocation,
    format_definition,
    normalize_whitespace,
)
from gogi.dictionary.model import Conventions, Dictionary, Sense
from gogi.errors import GogiError
from gogi.io.json_lines import split_json_records
from gogi.io.schema import normalize_header
from gogi.io.text_files import read_numbered_lines

_KANA = re.compile("[ぁ-ゖァ-ヺー]+")
_FORMAT_HINT = "in `kaikki`, each line is a JSON object with `word`, `lang_code`, `pos` and `senses`"


class _Record(BaseModel):
    @model_validator(mode="before")
    @classmethod
    def _drop_nulls(cls, value: object) -> object:
        return {key: item for key, item in value.items() if item is not None} if isinstance(value, dict) else value


class _Example(BaseModel):
    text: str | None = None


class _Form(BaseModel):
    form: str = ""
    tags: list[str] = []
    ruby: list[list[str]] = []  # pairs of a base text and its reading


class _Reference(BaseModel):
    word: str = ""


class _Sense(_Record):
    glosses: list[str] = []
    tags: list[str] = []
    raw_tags: list[str] = []
    topics: list[str] = []
    examples: list[_Example] = []
    form_of: list[_Reference] = []


class _EntryKey(BaseModel):
    """The fields that select an entry. Entries of other languages are not validated further."""

    word: str | None = None
    lang_code: str | None = None


class _Entry(_Record):
    word: Annotated[str, AfterValidator(normalize_whitespace)] = ""
    lang_code: Annotated[str, AfterValidator(normalize_header)] = ""
    pos: Annotated[str, AfterValidator(str.strip)] = ""
    pos_title: Annotated[str, AfterValidator(str.strip)] = ""
    forms: list[_Form] = []
    senses: list[_Sense] = []


def read_kaikki(path: Path, options: DictionaryConfig) -> Dictionary:
    """Return the dictionary of the entries in `path` whose `lang_code` is `options.language`.

    Raises:
        GogiError: a record is malformed or nested too deeply, or no entry has that language.
    """
    language = options.language
    builder, homograph_counts = DictionaryBuilder(), Counter[str]()
    kanji_spellings: defaultdict[str, list[str]] = defaultdict(list)  # by kana headword
    for line_number, text in split_json_records(read_numbered_lines(path, language=language), path):
        location = (path, line_number)
        key = _parse_record(_EntryKey, text, location)
        if normalize_header(key.lang_code or "") != language or not key.word:
            # Only counted: a multilingual file has millions of these.
            builder.excluded_counts["entries of other languages, and redirects"] += 1
            continue
        entry = _parse_record(_Entry, text, location)
        if entry.pos == "romanization":
            builder.add_excluded_item("romanizations", location, entry.word)
        elif entry.pos == "character":
            builder.add_excluded_item("entries for characters and spellings", location, entry.word)
            for sense in entry.senses:
                for reference in sense.form_of:
                    kanji_spellings[normalize_whitespace(reference.word)].append(entry.word)
        else:
            id_prefix = f"{entry.word}:{entry.pos}"
            homograph_counts[id_prefix] += 1
            _add_entry(builder, entry, f"{id_prefix}:{homograph_counts[id_prefix]}", location)
    _add_kanji_spellings(builder.senses, kanji_spellings)
    return builder.build_dictionary(path, f"{_FORMAT_HINT}, and only those whose `lang_code` is `{language}` are read")


def _parse_record[Model: BaseModel](model: type[Model], text: str, location: SourceLocation) -> Model:
    try:
        return model.model_validate_json(text)
    except ValidationError as errors:
        error = errors.errors()[0]
        reason = ": ".join(filter(None, [".".join(map(str, error["loc"])), error["msg"]]))
        raise GogiError(f"can't read this line ({reason}). Check the format: {_FORMAT_HINT}.", *location) from None


def _add_kanji_spellings(senses: dict[str, Sense], kanji_spellings: Mapping[str, list[str]]) -> None:
    """Set the spellings of senses that have none. Others are unchanged, as `kanji_spellings` includes homophones."""
    for sense_id, sense in senses.items():
        if not sense.spellings and sense.headword in kanji_spellings:
            senses[sense_id] = sense._replace(spellings=tuple(dict.fromkeys(kanji_spellings[sense.headword])))


def _add_entry(builder: DictionaryBuilder, entry: _Entry, root_id: str, location: SourceLocation) -> None:
    """Add the senses of `entry`. Several top-level senses get a part-of-speech root; a single one is the root."""
    language, label = entry.lang_code, entry.pos_title or entry.pos
    label = f"(({label}))" if label else ""
    nodes: list[tuple[str, str, str]] = []  # the id suffix, the parent's id suffix, and the definition
    id_suffix_by_gloss: dict[str, str] = {}  # the Japanese edition lists only the nearest parent
    child_counts = Counter[str]()
    for sense in entry.senses:
        if not (glosses := [normalize_whitespace(gloss) for gloss in sense.glosses if gloss.strip()]):
            builder.add_excluded_item("senses with no gloss", location, entry.word)
            continue
        parent_suffix = ""
        for level, gloss in enumerate(glosses, 1):
            # A parent without a sense record is created from its children's glosses.
            if level == len(glosses) or gloss not in id_suffix_by_gloss:
                child_counts[parent_suffix] += 1
                id_suffix_by_gloss[gloss] = f"{parent_suffix}.{child_counts[parent_suffix]}"
                source_sense = sense if level == len(glosses) else _Sense()
                nodes.append(
                    (id_suffix_by_gloss[gloss], parent_suffix, _format_definition(source_sense, gloss, language))
                )
            parent_suffix = id_suffix_by_gloss[gloss]
            if parent_suffix.count(".") > MAX_NESTING_DEPTH:
                raise GogiError(f"the senses are nested over {MAX_NESTING_DEPTH} deep. Flatten them.", *location)
    base_sense = _build_base_sense(entry)
    if child_counts[""] > 1:
        builder.add_sense(base_sense._replace(sense_id=root_id, definition=label), location)
    for id_suffix, parent_suffix, definition in nodes:
        is_root = not parent_suffix and child_counts[""] == 1
        node_sense = base_sense._replace(sense_id=root_id + id_suffix, definition=label * is_root + definition)
        builder.add_sense(node_sense, location, "" if is_root else root_id + parent_suffix)


def _format_definition(sense: _Sense, gloss: str, language: str) -> str:
    labels = [f"〔{topic}〕" for topic in sense.topics] + [f"《{tag}》" for tag in (*sense.tags, *sense.raw_tags)]
    examples = [(example.text.strip(), "") for example in sense.examples if example.text and example.text.strip()]
    return "".join(labels) + format_definition(language, [gloss.strip()], examples)


def _build_base_sense(entry: _Entry) -> Sense:
    """Return the fields that all senses of `entry` share."""
    transliterations = [form.form for form in entry.forms if "transliteration" in form.tags]
    ruby_readings = [_apply_ruby(form) for form in entry.forms if form.ruby and "canonical" in form.tags]
    reading = next(
        filter(_KANA.fullmatch, map(normalize_whitespace, [entry.word, *transliterations, *ruby_readings])), ""
    )
    kanji = [normalize_whitespace(form.form) for form in entry.forms if "kanji" in form.tags]
    spellings = dict.fromkeys(word for word in (entry.word, *kanji) if word != reading)
    return Sense("", entry.word, reading, tuple(spellings), "", Conventions(entry.lang_code))


def _apply_ruby(form: _Form) -> str:
    """Replace each annotated base text by its reading: 泳ぐ with [泳, およ] becomes およぐ."""
    reading, remainder = "", form.form
    for annotation in form.ruby:
        if len(annotation) == 2 and annotation[0]:
            prefix, _, remainder = remainder.partition(annotation[0])
            reading += prefix + annotation[1]
    return (reading + remainder).replace(" ", "")
