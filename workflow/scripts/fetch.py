"""Unpack a pinned package into the user's cache, and record its version and hash."""

from pathlib import Path

from gogi.cache.downloads.sources import fetch_package, get_source
from gogi.pipeline.arguments import Output, Wildcard
from gogi.pipeline.stage import run_stage


def main(archive: Wildcard[str], marker: Output[Path]) -> None:
    source = get_source(archive)
    fetch_package(source)
    marker.write_text(f"{source.package} {source.version} sha256:{source.sha256}\n")


if __name__ == "__main__":
    run_stage(main)
