"""Digests of code and data, from which cache keys and rerun triggers are built."""

import ast
import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel

from gogi.cache.content_hash import compute_content_hash
from gogi.cache.library_versions import get_library_versions
from gogi.errors import GogiError
from gogi.installation import PACKAGE_ROOT

# These modules compute no result. A stage's config values are digested as its parameters.
_EXCLUDED_MODULES = (
    "gogi.cache.downloads.gensim_package",
    "gogi.cache.downloads.http",
    "gogi.cache.library_versions",
    "gogi.config",
    "gogi.devices.gpus",
    "gogi.devices.hardware",
    "gogi.errors",
    "gogi.io.run_token",
    "gogi.pipeline.arguments",
    "gogi.pipeline.stage",
    "gogi.pipeline.tokenizer_argument",
    "gogi.pipeline.user_inputs",
    "gogi.progress",
)


class _NormalizedModule(NamedTuple):
    source: str  # without comments, docstrings and layout
    imports: list[str]  # dotted names


def compute_digest(*values: Any) -> str:
    """Return a short digest of JSON values, config sections and the contents of paths."""
    return hashlib.sha256(json.dumps(values, sort_keys=True, default=_serialize_value).encode()).hexdigest()[:24]


def compute_code_digest(*files: Path) -> str:
    """Digest the code in `files` and in every gogi module that they import, ignoring comments and layout."""
    return compute_digest(_list_sources(list(files), None))


def compute_stage_digest(*scripts: Path, plugins: Sequence[str] = ()) -> str:
    """Digest the code of `scripts` and of the registry targets `plugins`, and the library versions that they import."""
    files = [*scripts, *_resolve_imports([target.partition(":")[0] for target in plugins], None)]
    return compute_digest(compute_code_digest(*files), get_imported_versions(files), plugins)


def get_imported_versions(files: Iterable[Path], search_directory: Path | None = None) -> dict[str, str]:
    """Return the library versions for `files`, and for what they import from gogi or from `search_directory`."""
    modules = _find_modules(list(files), search_directory)
    return get_library_versions(name for file in modules for name in _load_module(file).imports)


def compute_function_digest(file: Path, function_name: str) -> str:
    """Digest a user's function: its file without the functions that it does not use, and the modules beside it."""
    tree = parse_module(file)
    unused = [node for node in tree.body if isinstance(node, ast.FunctionDef) and not node.decorator_list]
    while True:
        used = [node for node in tree.body if node not in unused]
        names = {function_name} | {child.id for node in used for child in ast.walk(node) if isinstance(child, ast.Name)}
        if not any(node.name in names for node in unused):
            break
        unused = [node for node in unused if node.name not in names]
    source, imports = _normalize_module(ast.Module(used, []))
    return compute_digest(source, _list_sources(_resolve_imports(imports, file.parent), file.parent))


def parse_module(file: Path) -> ast.Module:
    """Raises GogiError if `file` has a syntax error."""
    try:
        return ast.parse(file.read_bytes(), file)
    except SyntaxError as error:
        raise GogiError(f"this isn't valid Python ({error.msg}). Fix the code.", file, error.lineno) from None


def _list_sources(files: list[Path], search_directory: Path | None) -> list[str]:
    return sorted(_load_module(file).source for file in _find_modules(files, search_directory))


def _find_modules(files: list[Path], search_directory: Path | None) -> set[Path]:
    visited, pending = set(), list(files)
    while pending:
        file = pending.pop()
        if file not in visited:
            visited.add(file)
            imports = _load_module(file).imports
            pending += _resolve_imports(imports, search_directory)
            pending += [path for name in imports if name.startswith(".") for path in _resolve_relative(file, name)]
    return visited


def _serialize_value(value: object) -> object:
    if isinstance(value, Path):
        return compute_content_hash(value)
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json")
    raise TypeError(f"cannot digest a value of type {type(value).__name__}")


@cache
def _load_module(file: Path) -> _NormalizedModule:
    return _normalize_module(parse_module(file))


def _normalize_module(tree: ast.Module) -> _NormalizedModule:
    imports: list[str] = []
    for node in _walk_statements(tree):
        if isinstance(node, ast.Import):
            imports += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            prefix = "." * node.level + (f"{node.module}." if node.module else "")
            imports += [prefix + alias.name for alias in node.names]
        elif isinstance(node, ast.Module | ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node):
            node.body = node.body[1:]
    return _NormalizedModule(ast.unparse(tree), imports)


def _walk_statements(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            yield from _walk_statements(child)


def _resolve_imports(imports: list[str], search_directory: Path | None) -> list[Path]:
    files = []
    for name in imports:
        if name.startswith("gogi.") and not name.startswith(_EXCLUDED_MODULES):
            files += _list_module_files(PACKAGE_ROOT, name.removeprefix("gogi."))
        elif search_directory and not name.startswith("."):
            files += _list_module_files(search_directory, name)
    return files


def _resolve_relative(file: Path, relative_name: str) -> list[Path]:
    name = relative_name.lstrip(".")
    return _list_module_files(file.absolute().parents[len(relative_name) - len(name) - 1], name)


@cache
def _list_module_files(directory: Path, name: str) -> list[Path]:
    """Return the file of the module with the dotted `name`, and those of its parent packages."""
    components = name.split(".")
    stems = [directory.joinpath(*components[: end + 1]) for end in range(len(components))]
    return [file for stem in stems for file in (stem / "__init__.py", stem.with_suffix(".py")) if file.is_file()]
