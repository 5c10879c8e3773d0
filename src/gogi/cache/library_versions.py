"""The versions of the libraries that can affect a stage's output."""

import sys
from collections.abc import Iterable
from functools import cache
from importlib import metadata

# These libraries store, lock, validate, decompress or download data, so their versions cannot change a result.
_EXCLUDED = {"filelock", "gogi", "platformdirs", "pyarrow", "pydantic", "pydantic_core", "rattler", "requests"}
_EXCLUDED |= {"huggingface_hub", "indexed_bzip2", "safetensors", "smart_open", "urllib3", "yaml"}
_DISTRIBUTIONS_BY_MODULE = {
    "sklearn": ("scikit-learn",),
    "sentence_transformers": ("sentence-transformers", "transformers", "tokenizers"),
}


def get_library_versions(modules: Iterable[str]) -> dict[str, str]:
    """Map each third-party distribution behind the dotted `modules` to its version, and `python` to Python's."""
    packages = {name.partition(".")[0] for name in modules} - {""} - _EXCLUDED - sys.stdlib_module_names
    names = sorted(name for package in packages for name in _DISTRIBUTIONS_BY_MODULE.get(package, (package,)))
    versions = {name: _get_version(name) for name in names}
    return {"python": f"{sys.version_info.major}.{sys.version_info.minor}", **versions}


@cache
def _get_version(name: str) -> str:
    try:
        return metadata.version(name).partition("+")[0]  # a local label, as in 2.16.0+cpu, only names the device
    except metadata.PackageNotFoundError:
        if name != "gensim":
            return "not installed"
        from gogi.cache.downloads.sources import get_source

        return get_source("gensim").version
