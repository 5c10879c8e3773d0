"""Download a URL that the config names, and record its date and hash."""

from pathlib import Path

from gogi.cache.downloads.sources import download_url
from gogi.pipeline.arguments import Output
from gogi.pipeline.stage import run_stage


def main(address: str, file: Output[Path], contact: str = "") -> None:
    download_url(address, file, contact)


if __name__ == "__main__":
    run_stage(main)
