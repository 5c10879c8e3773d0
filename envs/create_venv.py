"""Create .venv with the Python version in .python-version. `make` runs this with whichever Python 3 is installed.

If that version is not on the PATH, conda-forge's build is installed into .python/, with no need for conda.
"""

import asyncio
import runpy
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

PROJECT_ROOT = Path(__file__).resolve().parents[1]
VERSION = (PROJECT_ROOT / ".python-version").read_text().strip()
VENV, CONDA_PREFIX = PROJECT_ROOT / ".venv", PROJECT_ROOT / ".python"


def is_required_python(executable: object) -> bool:
    """Return whether `executable` runs, has the required version, and can create a virtual environment with pip."""
    code = f"import ensurepip, sys; sys.exit(not sys.version.startswith('{VERSION}.'))"
    if not shutil.which(str(executable)):
        return False
    return subprocess.run([str(executable), "-c", code], capture_output=True, cwd=PROJECT_ROOT).returncode == 0


def find_or_install_python() -> str:
    """Return the path or name of an interpreter of the required version, and install one if there is none."""
    conda_python = CONDA_PREFIX / "bin" / "python"
    for candidate in (sys.executable, f"python{VERSION}", conda_python):
        if is_required_python(candidate):
            return str(candidate)
    print(f"Python {VERSION} is not installed; installing it from conda-forge into {CONDA_PREFIX}", flush=True)
    with tempfile.TemporaryDirectory() as directory:
        python = f"{directory}/bin/python"
        subprocess.run([sys.executable, "-m", "venv", directory], check=True)
        constraints_file = str(PROJECT_ROOT / "envs" / "requirements.txt")
        subprocess.run(
            [python, "-m", "pip", "install", "-q", "-c", constraints_file, "py-rattler", "PyYAML"], check=True
        )
        subprocess.run([python, __file__, "--install-python", directory], check=True)
    return str(conda_python)


async def install_python(temporary_directory: Path) -> None:
    """Install Python into CONDA_PREFIX, with caches in `temporary_directory`, whose environment has py-rattler."""
    import rattler

    conda_forge = runpy.run_path(str(PROJECT_ROOT / "src" / "gogi" / "cache" / "downloads" / "conda_forge.py"))
    channel_url = conda_forge["get_channel_url"](conda_forge["read_conda_config"]())
    # python_abi excludes the free-threaded build. gensim needs a newer libstdc++ than some clusters have.
    specs = [f"python {VERSION}.*", f"python_abi * *_cp{VERSION.replace('.', '')}", "libstdcxx"]
    gateway = rattler.Gateway(cache_dir=temporary_directory / "repodata")
    records = await rattler.solve([channel_url], specs, gateway, virtual_packages=rattler.VirtualPackage.detect())
    shutil.rmtree(CONDA_PREFIX, ignore_errors=True)
    await rattler.install(records, CONDA_PREFIX, cache_dir=temporary_directory / "packages")


def main() -> None:
    if sys.argv[1:2] == ["--install-python"]:
        asyncio.run(install_python(Path(sys.argv[2])))
    elif not (is_required_python(VENV / "bin" / "python") and (VENV / "bin" / "pip").exists()):
        python = find_or_install_python()
        print(f"Creating {VENV} with Python {VERSION}", flush=True)
        subprocess.run([python, "-m", "venv", "--clear", str(VENV)], check=True, cwd=PROJECT_ROOT)


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError:
        sys.exit(f"gogi: error: could not set up Python {VERSION}. Install it, and run: make PYTHON=/path/to/python")
