"""Merges config files into the defaults, and reports the file and line of an invalid value."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, get_args

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from gogi.config.checks import (
    ConfigError,
    KeyPath,
    check_cleaning,
    check_consistency,
    describe_unknown_name,
    get_nested_value,
    resolve_input_paths,
    resolve_tokenizer,
)
from gogi.config.model import Config
from gogi.errors import GogiError
from gogi.io.text_files import read_numbered_lines

MAX_KEYS = 10_000
MAX_DEPTH = 20


def load_config(
    files: Sequence[Path], overrides: Mapping[str, Any] | None = None, workflow_root: Path | None = None
) -> Config:
    """Return the defaults, overridden by each of `files` and then by `overrides`.

    Mappings are merged recursively, and all other values are replaced. With `workflow_root`, the directory of the
    Snakefile, the config is also checked for consistency and its input paths are resolved.
    Raises a GogiError that names the file, the line and the key of the first invalid value.
    """
    file_values = Config().model_dump(mode="json")
    locations: dict[KeyPath, tuple[Path, int]] = {}
    for file in files:
        layer, line_numbers = _read_config_file(file)
        file_values = _merge_values(file_values, layer)
        locations |= {key: (file, line) for key, line in line_numbers.items()}
    values = _merge_values(file_values, _parse_nulls(overrides or {}, file_values))
    try:
        config = _validate_values(values)
        check_cleaning(config.cleaning)
        if workflow_root is None:
            return config
        check_consistency(config := resolve_tokenizer(config))
        return resolve_input_paths(config, workflow_root)
    except ConfigError as error:
        dotted_key = ".".join(component for component in error.key if isinstance(component, str))
        is_overridden = get_nested_value(file_values, error.key) != get_nested_value(values, error.key)
        location = ("--config", None) if is_overridden else _locate_key(error.key, locations)
        raise GogiError(f"`{dotted_key}`: {error.message}", *location) from None


def _locate_key(key: KeyPath, locations: Mapping[KeyPath, tuple[Path, int]]) -> tuple[Path | str, int | None]:
    """Return the file and line of `key`, or of its longest prefix that a config file sets."""
    for length in range(len(key), 0, -1):
        if key[:length] in locations:
            return locations[key[:length]]
    return "config", None


def _read_config_file(file: Path) -> tuple[dict[str, Any], dict[KeyPath, int]]:
    """Return the values in `file`, and the line number of each key."""
    text = "\n".join(line for _, line in read_numbered_lines(file))
    try:
        line_numbers: dict[KeyPath, int] = {}
        for key, line in _iterate_key_lines(yaml.compose(text, yaml.SafeLoader), ()):
            if key in line_numbers:
                raise GogiError(f"`{key[-1]}` is also on line {line_numbers[key]}. Merge the two entries.", file, line)
            if len(line_numbers) > MAX_KEYS or len(key) > MAX_DEPTH:
                raise RecursionError
            line_numbers[key] = line
        values = yaml.safe_load(text) or {}
    except RecursionError:
        message = f"the config exceeds {MAX_KEYS:,} values or {MAX_DEPTH} levels of nesting. Shorten it."
        raise GogiError(message, file) from None
    except (yaml.YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        message = f"invalid YAML ({getattr(error, 'problem', error)}). Check the indentation and brackets."
        raise GogiError(message, file, mark.line + 1 if mark else None) from None
    if not isinstance(values, dict):
        raise GogiError("a config must be a mapping of `key: value` lines. See gogi's config.yaml.", file)
    return values, line_numbers


def _iterate_key_lines(node: yaml.Node | None, prefix: KeyPath) -> Iterator[tuple[KeyPath, int]]:
    children: list[tuple[str | int, yaml.Node, yaml.Node]] = []
    if isinstance(node, yaml.MappingNode):
        children = [(str(key_node.value), key_node, value_node) for key_node, value_node in node.value]
    elif isinstance(node, yaml.SequenceNode):
        children = [(index, item, item) for index, item in enumerate(node.value)]
    for component, key_node, value_node in children:
        yield (*prefix, component), key_node.start_mark.line + 1
        yield from _iterate_key_lines(value_node, (*prefix, component))


def _parse_nulls(override: Any, file_values: Any, key: KeyPath = ()) -> Any:
    """Snakemake passes each scalar of `--config` as a string, so convert those that YAML reads as null."""
    if isinstance(override, Mapping):
        return {name: _parse_nulls(value, file_values, (*key, name)) for name, value in override.items()}
    if isinstance(override, list):
        return [_parse_nulls(value, file_values, (*key, index)) for index, value in enumerate(override)]
    is_free_text = key[-1] == "replacement" or key[:2] == ("dictionary", "columns")
    is_null = override in ("", "~", "null", "Null", "NULL") and override != get_nested_value(file_values, key)
    return None if is_null and not is_free_text else override


def _merge_values(base: Any, override: Any) -> Any:
    if isinstance(base, dict) and override is None:  # a section whose keys are all commented out
        return base
    if isinstance(base, dict) and isinstance(override, Mapping):
        return base | {key: _merge_values(base.get(key), value) for key, value in override.items()}
    return override


def _validate_values(values: dict[str, Any]) -> Config:
    try:
        return Config.model_validate(values)
    except ValidationError as exception:
        error = exception.errors()[0]
        raise ConfigError(
            tuple(component for component in error["loc"] if component != "[key]"), _describe_validation_error(error)
        ) from None


def _describe_validation_error(error: ErrorDetails) -> str:
    if error["type"] == "extra_forbidden":
        section: Any = Config
        for component in error["loc"][:-1]:
            is_model = isinstance(section, type) and issubclass(section, BaseModel)
            section = section.model_fields[component].annotation if is_model else get_args(section)[-1]
        return describe_unknown_name("key", error["loc"][-1], section.model_fields)
    if error["type"] == "model_type":
        return f"expected a mapping of `key: value` lines, not {error['input']!r}. See gogi's config.yaml."
    if error["loc"] == ("dictionary", "language"):
        return f"{error['input']!r} is not a language code. Use two or three small letters, such as ja, en or 'no'."
    if error["type"] == "string_pattern_mismatch":
        return f"{error['input']!r} is not a valid name. Use letters, digits and _ . + -"
    return f"{error['msg']}, not {error['input']!r}."
