"""Config validation beyond types: references between keys, compatible values, and input paths that exist."""

import difflib
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from gogi.cache.downloads.urls import get_local_path
from gogi.config.model import CleaningConfig, Config, CustomEdit, HierarchyConfig, list_tokenizers
from gogi.config.registry import BUILT_IN_EDITS, READERS, TASKS
from gogi.io.wsd_files import get_key_path

KeyPath = tuple[str | int, ...]  # the mapping keys and list indices that lead to a config value
_BUILT_IN_VECTORS = ("fasttext", "glove")
_BUILT_IN_SOURCES = {
    ("similarity", "datasets"): ("simlex999", "wordsim353", "word2sense"),
    ("similarity", "vectors"): ("googlenews", "spacy"),
    ("wsd", "datasets"): ("examples",),
}
_RESERVED_NAME_MESSAGE = "this name is reserved by gogi. Choose another name."


class ConfigError(Exception):
    """An invalid value at `key`. `load_config` adds the file and the line to `message`."""

    def __init__(self, key: KeyPath, message: str) -> None:
        self.key, self.message = key, message


def describe_unknown_name(kind: str, name: object, choices: Iterable[str]) -> str:
    """Return the error message for a `name` of `kind` that is not in `choices`. It suggests the closest choice."""
    choices = list(choices)
    matches = difflib.get_close_matches(str(name), choices, n=1)
    suggestion = f" Did you mean `{matches[0]}`?" if matches else ""
    return f"there is no {kind} `{name}`.{suggestion} Use one of: {', '.join(choices)}."


def get_nested_value(values: Any, key: KeyPath) -> Any:
    """Return the value at `key` in the nested `values`, or Ellipsis if it is absent (None is a valid value)."""
    try:
        for component in key:
            values = values[component]
    except (LookupError, TypeError):
        return ...
    return values


def check_cleaning(cleaning: CleaningConfig) -> None:
    """Raise a ConfigError if `cleaning` has an invalid custom edit, an unknown name, or a cycle of bases."""
    settings, edits = cleaning.settings, [*BUILT_IN_EDITS, *cleaning.edits]
    for name, custom_edit in cleaning.edits.items():
        _check_custom_edit(name, custom_edit)
    for index, name in enumerate(cleaning.run):
        if name not in settings:
            raise ConfigError(("cleaning", "run", index), describe_unknown_name("setting", name, settings))
    for name, setting in settings.items():
        key: KeyPath = ("cleaning", "settings", name)
        for index, edit in enumerate(setting.edits):
            if edit not in edits:
                raise ConfigError((*key, "edits", index), describe_unknown_name("edit", edit, edits))
        if setting.base is not None and setting.base not in settings:
            raise ConfigError((*key, "base"), describe_unknown_name("setting", setting.base, settings))
    for name in settings:
        chain = [name]
        while (base := settings[chain[-1]].base) is not None:
            if base in chain:
                cycle = " → ".join([*chain, base])
                key = ("cleaning", "settings", chain[-1], "base")
                raise ConfigError(key, f"the bases form a cycle ({cycle}). Change one of them.")
            chain.append(base)


def _check_custom_edit(name: str, edit: CustomEdit) -> None:
    key = ("cleaning", "edits", name)
    if name in (*BUILT_IN_EDITS, "whole"):
        raise ConfigError(key, _RESERVED_NAME_MESSAGE)
    if (edit.pattern is None) == (edit.file is None):
        raise ConfigError(key, "give the edit either a `pattern` or a `file`.")
    if edit.before is not None and edit.before not in BUILT_IN_EDITS:
        raise ConfigError((*key, "before"), describe_unknown_name("built-in edit", edit.before, BUILT_IN_EDITS))
    try:
        re.sub(edit.pattern or "", edit.replacement, "")
    except (re.error, IndexError) as error:
        message = f"`pattern` or `replacement` is invalid ({error}). Use Python's regular expression syntax."
        raise ConfigError(key, message) from None


def resolve_tokenizer(config: Config) -> Config:
    """Return `config` with the tokenizer `auto` replaced by the default of the dictionary's language."""
    if config.tokenizer.name != "auto":
        return config
    tokenizer = config.tokenizer.model_copy(update={"name": list_tokenizers(config.dictionary.language)[0]})
    return config.model_copy(update={"tokenizer": tokenizer})


def check_consistency(config: Config) -> None:
    """Raise a ConfigError if two values in `config` are incompatible, or if it names unknown vectors or data sets."""
    dictionary, tokenizer, fasttext = config.dictionary, config.tokenizer, config.vectors.fasttext
    if dictionary.format == "wordnet" and dictionary.language not in ("ja", "en"):
        message = "the format wordnet has only ja and en. For another wordnet, use `format: wn-lmf` with its file."
        raise ConfigError(("dictionary", "language"), message)
    if tokenizer.name not in list_tokenizers(dictionary.language):
        supported = " or ".join(list_tokenizers(dictionary.language))
        message = f"{tokenizer.name} does not support `dictionary.language: {dictionary.language}`. Use {supported}."
        raise ConfigError(("tokenizer", "name"), message)
    if tokenizer.dicdir and tokenizer.name != "mecab":
        raise ConfigError(("tokenizer", "dicdir"), "only mecab takes a dictionary. Remove this key, or use mecab.")
    if config.hierarchy.encoder.type == "transformer" and not config.hierarchy.encoder.transformer:
        raise ConfigError(
            ("hierarchy", "encoder", "type"), "this type requires `hierarchy.encoder.transformer`. Set it."
        )
    if fasttext.min_n > fasttext.max_n:
        message = f"{fasttext.min_n} exceeds `max_n`, which is {fasttext.max_n}. Reduce it."
        raise ConfigError(("vectors", "fasttext", "min_n"), message)
    if dictionary.format != "wordnet" and dictionary.path is None:
        message = f"the format {dictionary.format} requires a path. Set this to the path of your dictionary."
        raise ConfigError(("dictionary", "path"), message)
    if dictionary.format == "wordnet" and isinstance(dictionary.path, str):
        raise ConfigError(("dictionary", "format"), "set this to the format of the file at `dictionary.path`.")
    if config.placement.folds == 1:
        raise ConfigError(("placement", "folds"), "cross-validation requires at least 2 folds. Use 0 to omit the task.")
    for index, name in enumerate(config.placement.vectors):
        if name not in config.vectors.run:
            message = describe_unknown_name("entry of `vectors.run` named", name, config.vectors.run)
            raise ConfigError(("placement", "vectors", index), message)
    if config.transformer.fine_tune and not config.transformer.name:
        raise ConfigError(("transformer", "fine_tune"), "there is no transformer to fine-tune. Set `transformer.name`.")
    vector_names = [*_BUILT_IN_VECTORS, *config.vectors.pretrained]
    _check_vector_names(config, vector_names)
    for section, field in _BUILT_IN_SOURCES:
        _check_named_sources(config, section, field, reserved_names=vector_names if field == "vectors" else [])
    _check_wsd(config)


def _check_wsd(config: Config) -> None:
    for index, dataset in enumerate(config.wsd.datasets):
        if dataset.name == "train" or (dataset.name == "examples" and dataset.path):
            raise ConfigError(("wsd", "datasets", index), _RESERVED_NAME_MESSAGE)
    if config.wsd.train == "semcor" and (config.dictionary.format, config.dictionary.language) != ("wordnet", "en"):
        message = "SemCor is annotated with English WordNet's senses. Use that dictionary, or name a .data.xml file."
        raise ConfigError(("wsd", "train"), message)


def _check_vector_names(config: Config, vector_names: list[str]) -> None:
    for name in config.vectors.pretrained:
        if name in _BUILT_IN_VECTORS:
            raise ConfigError(("vectors", "pretrained", name), _RESERVED_NAME_MESSAGE)
    for index, name in enumerate(config.vectors.run):
        if name not in vector_names:
            message = describe_unknown_name("set of vectors", name, vector_names)
            raise ConfigError(
                ("vectors", "run", index), f"{message} To use a vector file, add it to `vectors.pretrained`."
            )


def _check_named_sources(config: Config, section: str, field: str, reserved_names: list[str]) -> None:
    built_in_names, used_names = _BUILT_IN_SOURCES[section, field], set(reserved_names)
    for index, source in enumerate(getattr(getattr(config, section), field)):
        key = (section, field, index)
        if source.name in used_names:
            raise ConfigError(key, f"the name `{source.name}` is already in use. Choose another name.")
        if not (source.path or source.name in built_in_names or getattr(source, "rothe", None)):
            message = describe_unknown_name("built-in", source.name, built_in_names)
            raise ConfigError(key, message + " To use a file, give {name, path}.")
        used_names.add(source.name)


def resolve_input_paths(config: Config, workflow_root: Path) -> Config:
    """Return `config` with its input paths resolved, and with the split `given` if the dictionary is a pre-split graph.

    A path under resources/ that is not in the working directory is looked up in `workflow_root`.
    Raises a ConfigError if an input is missing, or if `hierarchy.splits` does not apply to the dictionary.
    """
    values = config.model_dump()
    for key, path_kind in _iterate_input_keys(config):
        if isinstance(path := get_nested_value(values, key), Path):
            get_nested_value(values, key[:-1])[key[-1]] = _resolve_path(
                key, path.expanduser(), path_kind, workflow_root
            )
    if config.dictionary.format == "wordnet":
        dictionary_path, nltk_data = values["dictionary"]["path"], values["nltk_data"]
        values["dictionary"]["path"], values["nltk_data"] = dictionary_path or nltk_data, nltk_data or dictionary_path
    for section, field in ((values["hierarchy"]["encoder"], "transformer"), (values["transformer"], "name")):
        if section[field] and (directory := Path(section[field]).expanduser()).is_dir():
            section[field] = str(directory.absolute())
    is_pre_split = config.dictionary.format == "table" and get_local_path(values["dictionary"]["path"]).is_dir()
    if is_pre_split and config.hierarchy.splits == HierarchyConfig().splits:
        values["hierarchy"]["splits"] = ["given"]
    if any((split == "given") != is_pre_split for split in values["hierarchy"]["splits"]):
        cause = "a pre-split graph defines its split" if is_pre_split else "only a pre-split graph has a `given` split"
        raise ConfigError(("hierarchy", "splits"), f"{cause}. Remove this key.")
    if is_pre_split:  # it has neither a hierarchy nor headwords
        values["placement"]["folds"], values["wsd"]["datasets"] = 0, []
    if not any(get_nested_value(values, tuple(task.config_key.split("."))) for task in TASKS.values()):
        keys = ", ".join(f"`{task.config_key}`" for task in TASKS.values())
        message = f"every task is off, so there is nothing to run. Set one of {keys}."
        raise ConfigError(("hierarchy", "models"), message)
    return Config.model_validate(values)


def _iterate_input_keys(config: Config) -> Iterator[tuple[KeyPath, str]]:
    """Yield each key that can hold an input path, with its kind, such as "file" or "file or directory"."""
    yield ("dictionary", "path"), READERS[config.dictionary.format].path_kind
    for name in config.vectors.run:
        if name in config.vectors.pretrained:
            yield ("vectors", "pretrained", name, "path"), "file"
    yield ("corpus", "path"), "file"
    yield ("tokenizer", "dicdir"), "directory"
    yield ("nltk_data",), "directory"
    for name, edit in config.cleaning.edits.items():
        yield ("cleaning", "edits", name, "file"), "file"
        for index in range(len(edit.reads)):
            yield ("cleaning", "edits", name, "reads", index), "file or directory"
    for index in range(len(config.similarity.datasets)):
        yield ("similarity", "datasets", index, "path"), "file or directory"
    yield ("wsd", "train"), "annotated file"
    for index in range(len(config.wsd.datasets)):
        yield ("wsd", "datasets", index, "path"), "annotated file"
    for index in range(len(config.similarity.vectors)):
        yield ("similarity", "vectors", index, "path"), "file"
        yield ("similarity", "vectors", index, "rothe"), "directory"


def _resolve_path(key: KeyPath, path: Path, path_kind: str, workflow_root: Path) -> Path:
    if not path.exists() and path.parts[0] == "resources" and (workflow_root / path).exists():
        path = workflow_root / path
    if path_kind == "annotated file" and path.is_file() and not (key_path := get_key_path(path)).is_file():
        raise ConfigError(key, f"there is no file {key_path.absolute()}, which holds the correct senses. Put it there.")
    if ("file" in path_kind and path.is_file()) or ("directory" in path_kind and path.is_dir()):
        return path
    hint = " For a dictionary file, set `dictionary.format`." if key[0] == "dictionary" and path.is_file() else ""
    raise ConfigError(key, f"there is no {path_kind} {path.absolute()}. Put it there, or correct the path.{hint}")
