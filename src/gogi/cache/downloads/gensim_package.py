"""Provides gensim, which has no wheel for Python 3.14, from conda-forge's build in the user's cache.

Once gensim publishes that wheel, list it in pyproject.toml and delete this module.
"""

import site
import sys
import sysconfig
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from gogi.errors import GogiError

_EXTENSION_ABI = "cpython-314-x86_64-linux-gnu"  # of the build that resources/sources.toml pins


@cache
def ensure_gensim() -> Path:
    """Make `import gensim` work in this process, and return the package's directory.

    An installed gensim takes precedence. A run calls this before it starts a job, so compute nodes download nothing.
    Raises a GogiError if the download fails, or if the pinned build does not match this interpreter's ABI.
    """
    if (spec := find_spec("gensim")) and spec.origin:
        return Path(spec.origin).parent
    from gogi.cache.downloads.sources import fetch_package, get_source

    if (abi := sysconfig.get_config_var("SOABI")) != _EXTENSION_ABI:
        raise GogiError(
            f"gensim is not installed, and the build that gogi downloads is for {_EXTENSION_ABI}, not {abi}. "
            "Use a conda environment with Python 3.14, and run: conda install -c conda-forge gensim"
        )
    directory = fetch_package(get_source("gensim"))
    sys.path.append(str(directory))
    return directory / "gensim"


def link_gensim() -> Path:
    """Make `import gensim` work in every program of this Python environment, and return the package's directory."""
    package = ensure_gensim()
    if str(package.parent) not in site.getsitepackages():
        Path(sysconfig.get_path("purelib"), "gogi-gensim.pth").write_text(f"{package.parent}\n", "utf-8")
    return package
