"""Derives a rule's shell command from the signature of its stage script."""

import ast
import shlex
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

from gogi.cache.fingerprint import compute_digest, compute_stage_digest, parse_module
from gogi.installation import PACKAGE_ROOT, WORKFLOW_ROOT
from gogi.pipeline.job_logs import define_download_function, redirect_to_log

SCRIPT_DIRECTORY = WORKFLOW_ROOT / "workflow" / "scripts"
_NAMESPACES = {"Input": "input", "Output": "output", "Wildcard": "wildcards"}
_RESERVED_FIELDS = {"threads": "{threads}", "outputs": "{output:q}"}
# glibc then reuses freed blocks and requests huge pages. Page faults otherwise take up to a tenth of a job.
_MALLOC_OPTIONS = {"hugetlb": 1, "mmap_threshold": 32 << 20, "trim_threshold": 128 << 20, "top_pad": 16 << 20}
_MALLOC_TUNABLES = ":".join(f"glibc.malloc.{name}={value}" for name, value in _MALLOC_OPTIONS.items())
_MALLOC_SETUP = f'export GLIBC_TUNABLES="${{GLIBC_TUNABLES-{_MALLOC_TUNABLES}}}"'


@cache
def build_command(script_name: str) -> str:
    """Return the `shell` template for a script in workflow/scripts. The rule's `params` come from `encode_params`.

    The template ends with a digest of the script's code and libraries, so that a change to either reruns the rule.
    """
    script = SCRIPT_DIRECTORY / f"{script_name}.py"
    (main,) = (node for node in parse_module(script).body if isinstance(node, ast.FunctionDef) and node.name == "main")
    # Snakemake records the template, so it must not change when a checkout that is the working directory moves.
    path = script.relative_to(Path.cwd()) if script.is_relative_to(Path.cwd()) else script
    words = ["python", _escape_braces(shlex.quote(str(path))), *map(_format_option, main.args.args)]
    words += ["--plugins {params.plugins:q}", "--user-inputs {params.user_inputs:q}"]
    words.append("--declared-outputs @<(printf '%s\\0' {output:q})")
    return f"{redirect_to_log(' '.join(words))} # code {compute_stage_digest(script)}"


def build_shell_prefix(uses_conda: bool, contact: str | None) -> str:
    """Return the machine-specific start of every command. Snakemake does not record it, so a change reruns nothing."""
    python_setup = f'python() {{ {shlex.quote(sys.executable)} "$@"; }}'
    if uses_conda:
        python_setup = f"export PYTHONPATH={shlex.quote(str(_link_package()))}"
    arguments = shlex.join([str(SCRIPT_DIRECTORY / "download.py"), f"--contact={contact or ''}"])
    commands = "set -euo pipefail", _MALLOC_SETUP, python_setup, define_download_function(f"python {arguments}")
    return _escape_braces("; ".join(commands) + "; ")


def _format_option(parameter: ast.arg) -> str:
    name, annotation = parameter.arg, parameter.annotation
    outer_type = ast.unparse(annotation.value) if isinstance(annotation, ast.Subscript) else ""
    field = _RESERVED_FIELDS.get(name, f"{{{_NAMESPACES.get(outer_type, 'params')}.{name}:q}}")
    if outer_type == "tuple":  # a large experiment's list of files exceeds the maximum length of an argument
        field = f"@<(echo {field})"
    return f"--{name.replace('_', '-')} {field}"


def _link_package() -> Path:
    """Return a directory that holds gogi and no other package, whose versions would shadow the conda environment's."""
    link = Path(".snakemake", "gogi-path", compute_digest(str(PACKAGE_ROOT))[:8], "gogi").absolute()
    link.parent.mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError):
        link.symlink_to(PACKAGE_ROOT)
    return link.parent


def _escape_braces(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")
