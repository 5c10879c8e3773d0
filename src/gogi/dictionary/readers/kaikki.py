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
    widen_parentheses,
)
from gogi.dictionary.model import Conventions, Dictionary, Sense, SenseSource
from gogi.dictionary.plain_text import format_source_text
from gogi.errors import GogiError
from gogi.io.json_lines import split_json_records
from gogi.io.schema import normalize_header
from gogi.io.text_files import read_numbered_lines

_KANA = re.compile("[ぁ-ゖァ-ヺー]+")
_FORMAT_HINT = "in `kaikki`, each line is a JSON object with `word`, `lang_code`, `pos` and `senses`"


class _Record(BaseModel, extra="allow"):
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
    unread_fields = Counter[str]()
    kanji_spellings: defaultdict[str, list[str]] = defaultdict(list)  # by kana headword
    for line_number, text in split_json_records(read_numbered_lines(path, language=language), path):
        location = (path, line_number)
        key = _parse_record(_EntryKey, text, location)
        if normalize_header(key.lang_code or "") != language or not key.word:
            # Only counted: a multilingual file has millions of these.
            builder.excluded_counts["entries of other languages, and redirects"] += 1
            continue
        entry = _parse_record(_Entry, text, location)
        unread_fields.update(key for record in (entry, *entry.senses) for key in record.model_extra or ())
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
    del unread_fields["lang"]  # it repeats `lang_code`
    builder.excluded_counts.update({f"`{key}` fields": count for key, count in unread_fields.most_common()})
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
    label = entry.pos_title or entry.pos
    nodes: list[tuple[str, str, _Sense, str]] = []  # the id suffix, the parent's id suffix, the record and its gloss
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
                nodes.append((id_suffix_by_gloss[gloss], parent_suffix, source_sense, gloss))
            parent_suffix = id_suffix_by_gloss[gloss]
            if parent_suffix.count(".") > MAX_NESTING_DEPTH:
                raise GogiError(f"the senses are nested over {MAX_NESTING_DEPTH} deep. Flatten them.", *location)
    base_sense = _build_base_sense(entry)
    if child_counts[""] > 1:
        builder.add_sense(_add_text(base_sense._replace(sense_id=root_id), label, _Sense(), ""), location)
    for id_suffix, parent_suffix, record, gloss in nodes:
        is_root = not parent_suffix and child_counts[""] == 1
        node_sense = _add_text(base_sense._replace(sense_id=root_id + id_suffix), label * is_root, record, gloss)
        builder.add_sense(node_sense, location, "" if is_root else root_id + parent_suffix)


def _add_text(sense: Sense, part_of_speech: str, record: _Sense, gloss: str) -> Sense:
    language, tags = sense.conventions.language, [*record.tags, *record.raw_tags]
    labels = widen_parentheses("".join([*(f"〔{topic}〕" for topic in record.topics), *(f"《{tag}》" for tag in tags)]))
    if part_of_speech:
        labels = f"(({widen_parentheses(part_of_speech)})){labels}"
    examples = [(example.text.strip(), "") for example in record.examples if example.text and example.text.strip()]
    text = format_source_text(language, [gloss], examples, labels=filter(None, [part_of_speech, *record.topics, *tags]))
    return sense._replace(definition=labels + format_definition(language, [gloss], examples), source=SenseSource(text))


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
