"""The URL and request options of conda-forge, according to the user's conda configuration.

`envs/create_venv.py` loads this file before gogi is installed, so it imports no gogi module.
"""

import os
from pathlib import Path
from typing import Any

import yaml

CHANNEL = "conda-forge"


def read_conda_config() -> dict[str, Any]:
    """Return conda's config files and environment variables, merged. Later sources take precedence, as in conda."""
    directories = ["/etc/conda", "/var/lib/conda", "$CONDA_ROOT", "$MAMBA_ROOT_PREFIX", "$XDG_CONFIG_HOME/conda"]
    directories += ["~/.config/conda", "~/.conda"]
    if executable := os.environ.get("CONDA_EXE"):
        directories.insert(2, str(Path(executable).parent.parent))
    files = [file for directory in directories for file in _list_config_files(directory)]
    files += [_expand_path("~/.condarc"), _expand_path("~/.mambarc"), *_list_config_files("$CONDA_PREFIX")]
    config: dict[str, Any] = {}
    for file in [*files, _expand_path("$CONDARC")]:
        if file.is_file():
            config |= yaml.safe_load(file.read_bytes()) or {}
    for key in ("channel_alias", "ssl_verify"):
        if value := os.environ.get(f"CONDA_{key.upper()}"):
            config[key] = yaml.safe_load(value)
    return config


def get_channel_url(config: dict[str, Any]) -> str:
    """Return conda-forge's base URL under `config`, without a trailing slash."""
    from rattler import Channel

    urls = []
    for key in ("mirrored_channels", "custom_multichannels"):
        urls += (config.get(key) or {}).get(CHANNEL, [])
    if base_url := (config.get("custom_channels") or {}).get(CHANNEL):
        urls.append(f"{base_url.rstrip('/')}/{CHANNEL}")
    urls += [url for url in config.get("channels") or [] if url.rstrip("/").endswith(f"/{CHANNEL}")]
    if base_url := config.get("channel_alias"):
        urls.append(f"{base_url.rstrip('/')}/{CHANNEL}")
    return os.path.expandvars(urls[0] if urls else str(Channel(CHANNEL).base_url)).rstrip("/")


def get_request_options(config: dict[str, Any]) -> dict[str, Any]:
    """Return the `proxies` and `verify` arguments of `requests.get` that `config` sets."""
    options = {"proxies": config.get("proxy_servers"), "verify": config.get("ssl_verify")}
    return {name: value for name, value in options.items() if value not in (None, True, "truststore")}


def _list_config_files(directory: str) -> list[Path]:
    path = _expand_path(directory)
    return [path / ".condarc", path / "condarc", *sorted(path.glob("condarc.d/*.y*ml"))]


def _expand_path(path: str) -> Path:
    return Path(os.path.expandvars(path)).expanduser()
