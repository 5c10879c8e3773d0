"""The stage runner: it turns a script's `main` into a command, and caches its outputs."""

import argparse
import atexit
import inspect
import json
import logging
import os
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, get_args, get_origin, get_type_hints

from pydantic import TypeAdapter

from gogi.cache.artifact_cache import CACHE_DIRECTORY, get_or_compute
from gogi.cache.fingerprint import compute_digest, compute_stage_digest
from gogi.cache.output_hashes import delete_output_hashes, record_output_hashes
from gogi.devices.garbage_collector import configure_garbage_collector
from gogi.devices.gpus import acquire_gpu_slot
from gogi.devices.hardware import configure_job_threads, count_usable_cores
from gogi.errors import report_user_errors
from gogi.io.run_token import start_watchdog
from gogi.pipeline.arguments import OUTPUT, PLAIN_TEXT, CacheKey
from gogi.progress import configure_logging

StageMain = Callable[..., list[Path] | None]
_HARDWARE_PARAMETERS = ("threads", "device")  # these affect a result no more than a seed does, so no cache key has them
logger = logging.getLogger(__name__)


class _Parameter(NamedTuple):
    type: Any
    annotations: tuple[object, ...]
    default: Any


def run_stage(main: StageMain, cache_name: str | None = None) -> None:
    """Call `main` with one `--option` per parameter. See `gogi.pipeline.arguments` for its annotations.

    With `cache_name`, which may hold `{argument}` fields, `main` runs only if results/store/{cache_name} has no entry
    for its code and arguments. Its outputs are then paths in the new entry. It should import slow libraries itself.
    An uncached `main` returns any files that it writes besides the rule's outputs, so that their hashes are recorded.
    """
    parameters = dict(_list_parameters(main))
    arguments = vars(_build_parser(main, parameters).parse_args())
    user_inputs, plugins = arguments.pop("user_inputs"), arguments.pop("plugins")
    declared_outputs = arguments.pop("declared_outputs")
    linked_files = None
    start_watchdog()
    configure_logging()
    _limit_threads(arguments)
    configure_garbage_collector()
    with report_user_errors():
        delete_output_hashes(declared_outputs)
        if cache_name:
            _run_cached(main, parameters, arguments, plugins, CACHE_DIRECTORY / cache_name.format(**arguments))
        else:
            linked_files = main(**arguments)
        record_output_hashes(declared_outputs, linked_files or ())
        if user_inputs:
            from gogi.pipeline.user_inputs import InputIdentity, verify_inputs

            verify_inputs([InputIdentity(*fields) for fields in user_inputs])
    if "torch" in sys.modules:  # skip interpreter teardown, which takes a second with torch loaded
        atexit._run_exitfuncs()
        sys.stdout.flush()
        os._exit(0)


def _list_parameters(main: StageMain) -> Iterator[tuple[str, _Parameter]]:
    types, annotated_types = get_type_hints(main), get_type_hints(main, include_extras=True)
    for name, parameter in inspect.signature(main).parameters.items():
        yield name, _Parameter(types[name], getattr(annotated_types[name], "__metadata__", ()), parameter.default)


def _build_parser(main: StageMain, parameters: Mapping[str, _Parameter]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=inspect.getdoc(inspect.getmodule(main)))
    for name, parameter in parameters.items():
        options: dict[str, Any] = {
            "required": parameter.default is inspect.Parameter.empty,
            "default": parameter.default,
        }
        if PLAIN_TEXT not in parameter.annotations and parameter.type in (Path, Path | None):
            options["type"] = lambda text: None if text == "null" else Path(text)
        elif PLAIN_TEXT not in parameter.annotations and parameter.type is not str:
            options |= {"type": _build_json_parser(parameter.type), "metavar": "JSON"}
        elif get_args(parameter.type):  # a list of paths, or an optional path
            options |= {"type": Path, "nargs": "*" if get_origin(parameter.type) is list else "?"}
        else:
            options["type"] = parameter.type
        parser.add_argument("--" + name.replace("_", "-"), **options)
    parser.add_argument("--user-inputs", type=json.loads, default=[], help="identities to verify after the stage")
    parser.add_argument("--plugins", type=json.loads, default=[], help="registry targets to add to the cache key")
    parser.add_argument(
        "--declared-outputs", type=_read_path_list, default=[], help="@FILE with the NUL-terminated paths to hash"
    )
    return parser


def _read_path_list(argument: str) -> list[Path]:
    return [Path(os.fsdecode(name)) for name in Path(argument[1:]).read_bytes().split(b"\0") if name]


def _build_json_parser(value_type: Any) -> Callable[[str], Any]:
    def parse_json(text: str) -> Any:
        """`@FILE` is for values that exceed the maximum length of an argument."""
        return TypeAdapter(value_type).validate_json(Path(text[1:]).read_bytes() if text[:1] == "@" else text)

    return parse_json


def _limit_threads(arguments: dict[str, Any]) -> None:
    thread_count = min(arguments.get("threads", 1), count_usable_cores())
    if "threads" in arguments:
        arguments["threads"] = thread_count
    if "device" not in arguments:  # otherwise the stage logs this, once it has resolved the device
        logger.info("device cpu, threads %d", thread_count)
    configure_job_threads(thread_count)


def _run_cached(
    main: StageMain,
    parameters: Mapping[str, _Parameter],
    arguments: Mapping[str, Any],
    plugins: Sequence[str],
    stage_directory: Path,
) -> None:
    key_values, outputs = {}, {}
    for name, value in arguments.items():
        if OUTPUT in parameters[name].annotations:
            outputs[name] = value
        elif name not in _HARDWARE_PARAMETERS:
            keys = [annotation for annotation in parameters[name].annotations if isinstance(annotation, CacheKey)]
            key_values[name] = keys[0].describe(value) if keys else value

    def compute_outputs(entry: Path) -> None:
        redirected = {
            name: [entry / path.name for path in value] if isinstance(value, list) else entry / value.name
            for name, value in outputs.items()
        }
        with acquire_gpu_slot(arguments.get("device", "cpu"), CACHE_DIRECTORY / "gpus"):
            main(**{**arguments, **redirected})

    code_digest = compute_stage_digest(Path(inspect.getfile(main)), plugins=plugins)
    paths = [path for value in outputs.values() for path in (value if isinstance(value, list) else [value])]
    get_or_compute(stage_directory / compute_digest(code_digest, key_values), compute_outputs, paths)
