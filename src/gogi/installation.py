"""The directories of gogi's own files."""

from pathlib import Path

PACKAGE_ROOT = Path(__file__).resolve().parent
# The directory of the Snakefile: inside the package in a wheel, otherwise the checkout.
WORKFLOW_ROOT = PACKAGE_ROOT / "home" if (PACKAGE_ROOT / "home").is_dir() else PACKAGE_ROOT.parents[1]
