"""The Python version, the gensim package and the conda configuration."""

import ast
import os
import subprocess
import sys
import tomllib

import pytest
import yaml
from examples import ROOT

from gogi.cache.downloads import gensim_package
from gogi.cache.downloads.conda_forge import get_channel_url, get_request_options, read_conda_config
from gogi.cache.downloads.sources import get_source
from gogi.errors import GogiError

VERSION = (ROOT / ".python-version").read_text().strip()


def test_every_file_requires_the_python_that_runs_the_tests():
    assert f"{sys.version_info.major}.{sys.version_info.minor}" == VERSION
    assert tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["requires-python"].startswith(f">={VERSION}")
    assert f"python={VERSION}" in yaml.safe_load((ROOT / "envs/gogi.yaml").read_text())["dependencies"]
    assert get_source("gensim").root == f"lib/python{VERSION}/site-packages"


def test_source_has_python_312_syntax_for_cuda_images():
    files = [*ROOT.glob("src/**/*.py"), *ROOT.glob("benchmarks/**/*.py")]
    assert len([ast.parse(file.read_bytes(), file, feature_version=(3, 12)) for file in files]) > 100


def test_gensim_is_imported_from_the_cache_when_it_is_not_installed(write):
    """`-S` skips .pth files, as in an environment where `gogi install-gensim` has not run."""
    package = write("ORIGIN = 'cache'", "unpacked/gensim/__init__.py").parent
    code = f"""
import pathlib, gogi.cache.downloads.sources, gogi.cache.downloads.gensim_package
gogi.cache.downloads.sources.fetch_package = lambda source: pathlib.Path({str(package.parent)!r})
gogi.cache.downloads.gensim_package.ensure_gensim()
import gensim
print(gensim.ORIGIN)
"""
    paths = [path for path in sys.path if path and not os.path.isdir(f"{path}/gensim")]  # noqa: PTH112
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(paths)}
    assert subprocess.check_output([sys.executable, "-S", "-c", code], env=environment, text=True) == "cache\n"


def test_unsupported_platform_error_suggests_the_conda_command(monkeypatch):
    monkeypatch.setattr(gensim_package, "find_spec", lambda name: None)
    monkeypatch.setattr("sysconfig.get_config_var", lambda name: "cpython-314-darwin")
    with pytest.raises(GogiError, match=r"not cpython-314-darwin.*conda install"):
        gensim_package.ensure_gensim.__wrapped__()


@pytest.mark.parametrize(
    ("condarc", "expected_url"),
    [
        ("channel_alias: https://a.test/conda/", "https://a.test/conda/conda-forge"),
        (
            "channel_alias: https://a.test\ncustom_channels: {conda-forge: 'https://b.test'}",
            "https://b.test/conda-forge",
        ),
        ("channels: [defaults, 'https://c.test/cloud/conda-forge/']", "https://c.test/cloud/conda-forge"),
        ("mirrored_channels: {conda-forge: ['https://d.test/forge']}", "https://d.test/forge"),
    ],
)
def test_condarc_selects_the_mirror(write, monkeypatch, tmp_path, condarc, expected_url):
    write(f"{condarc}\nssl_verify: site.pem\nproxy_servers: {{https: 'http://proxy.test'}}", ".condarc")
    monkeypatch.setenv("HOME", str(tmp_path))
    config = read_conda_config()
    assert get_channel_url(config) == expected_url
    assert get_request_options(config) == {"verify": "site.pem", "proxies": {"https": "http://proxy.test"}}
