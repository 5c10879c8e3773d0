"""Encodes a rule's `params` for the stage runner."""

import json
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from gogi.cache.fingerprint import compute_stage_digest
from gogi.pipeline.user_inputs import InputIdentity

type PerJob[Value] = Value | Callable[[Any], Value]  # a constant, or a function of the job's wildcards


def encode_params(
    identities: Mapping[str, InputIdentity],
    /,
    *,
    user_inputs: PerJob[Sequence[str]] = (),
    record_user_inputs: bool = True,
    plugins: PerJob[Sequence[str]] = (),
    **values: PerJob[Any],
) -> dict[str, Callable[..., str]]:
    """Return the `params` of a rule whose command is from `build_command`. A change to any of them reruns its jobs.

    Args:
        identities: the run's user-supplied files, by role. They are never Snakemake inputs, because Snakemake would
            compare them by modification time, and parse their names.
        user_inputs: the roles of those that the job reads. A role may hold `{wildcard}` fields.
        record_user_inputs: if False, the job verifies those files, but a change to them does not rerun it.
        plugins: the registry targets that the job imports.
        values: the script's other arguments.
    """

    def encode_user_inputs(wildcards: Any) -> str:
        roles = [role.format(**wildcards) for role in _evaluate_value(user_inputs, wildcards)]
        return _encode_value([identities[role] for role in roles if role in identities])

    # Functions throughout, because Snakemake would parse the braces of a JSON string as wildcards.
    params: dict[str, Callable[..., str]] = {name: _build_encoder(value) for name, value in values.items()}
    params["plugins"] = _build_encoder(plugins)
    params["plugin_code"] = lambda wildcards: _compute_plugin_digest(*_evaluate_value(plugins, wildcards))
    # Snakemake does not record a parameter whose function takes `input`.
    params["user_inputs"] = (
        encode_user_inputs if record_user_inputs else lambda wildcards, input: encode_user_inputs(wildcards)
    )
    return params


def _build_encoder(value: PerJob[Any]) -> Callable[[Any], str]:
    return lambda wildcards: _encode_value(_evaluate_value(value, wildcards))


def _evaluate_value(value: PerJob[Any], wildcards: Any) -> Any:
    return value(wildcards) if callable(value) else value


def _encode_value(value: object) -> str:
    if isinstance(value, Path):
        return f"./{value}" if value == Path("null") else str(value)
    return value if isinstance(value, str) else json.dumps(to_jsonable_python(value), ensure_ascii=False)


@cache
def _compute_plugin_digest(*plugins: str) -> str:
    return compute_stage_digest(plugins=plugins)
