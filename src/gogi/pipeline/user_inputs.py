"""The user's input files, each identified by its content. Rules and `inputs.parquet` all use this one identity."""

import json
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from gogi.cache.content_hash import compute_content_hash, list_files
from gogi.cache.downloads.sources import get_source
from gogi.cache.downloads.urls import get_download_manifest_path, get_local_path
from gogi.config.model import Config, PathOrUrl, TokenizerConfig
from gogi.dictionary.readers.iwanami_xml import list_xml_files
from gogi.dictionary.readers.pre_split_graph import list_graph_files
from gogi.errors import GogiError
from gogi.io.wsd_files import get_key_path
from gogi.io.xinclude import list_included_files
from gogi.tasks.similarity.datasets import list_pair_tables
from gogi.text.tokenizers import list_dictionary_files


def _list_nltk_files(directory: Path) -> list[Path]:
    files = [file for name in get_source("nltk_data").directories for file in directory.glob(f"{name}/*")]
    return [*directory.glob("corpora/*.zip"), *files]


# By layout, the files of a directory that gogi reads. Any other file there, such as a log, can change freely.
_FILE_LISTERS: dict[str, Callable[[Path], Iterable[Path | str]]] = {
    "iwanami-xml": list_xml_files,
    "mecab": lambda directory: list_dictionary_files(TokenizerConfig(dicdir=directory)),
    "pairs": lambda directory: {*list_pair_tables(directory), *directory.rglob("word2sense.*.tsv")},
    "semcor": lambda directory: [*directory.glob("corpora/semcor.zip"), *directory.glob("corpora/semcor/*/*/*.xml")],
    "senses": lambda directory: [directory / f"{name}.txt" for name in ("mapping", "synsets", "lexemes")],
    "table": list_graph_files,
    "wordnet": _list_nltk_files,
}
AS_DOWNLOADED = "as downloaded"


class InputIdentity(NamedTuple):
    location: str
    is_url: bool
    layout: str
    content_hash: str

    @property
    def path(self) -> Path:
        return get_local_path(self.location if self.is_url else Path(self.location))

    def list_files(self) -> list[str]:
        if not self.path.is_dir():
            return [str(self.path)]
        return sorted(filter(os.path.isfile, map(str, _FILE_LISTERS.get(self.layout, list_files)(self.path))))

    def compute_hash(self) -> str:
        return compute_content_hash(self.path, self.list_files())


def identify_input(location: PathOrUrl, layout: str = "any") -> InputIdentity:
    """A URL has the same identity before and after its download, unless the downloaded file is then modified."""
    layout = layout if get_local_path(location).is_dir() else "any"
    identity = InputIdentity(str(location), isinstance(location, str), layout, AS_DOWNLOADED)
    if identity.is_url and not identity.path.exists():
        return identity
    content_hash, download_manifest = identity.compute_hash(), get_download_manifest_path(identity.path)
    if (
        identity.is_url
        and download_manifest.is_file()
        and json.loads(download_manifest.read_bytes())["sha256"] == content_hash
    ):
        return identity
    return identity._replace(content_hash=content_hash)


def identify_inputs(config: Config) -> dict[str, InputIdentity]:
    """Identify every file, directory and URL that `config` uses, by its role."""
    inputs = {role: identify_input(*location) for role, location in list_input_locations(config).items()}
    if config.dictionary.format == "tei" and (path := inputs["dictionary"].path).is_file():
        included_files = list_included_files(path, config.dictionary.language)
        inputs |= {f"dictionary include {index}": identify_input(file) for index, file in enumerate(included_files, 1)}
    return inputs


def list_input_locations(config: Config) -> dict[str, tuple[PathOrUrl, str]]:
    """Return the location and the layout of each input that `config` names, by its role."""
    inputs: dict[str, tuple[PathOrUrl | None, str]] = {
        "dictionary": (config.dictionary.path, config.dictionary.format),
        "MeCab dictionary": (config.tokenizer.dicdir, "mecab"),
        "corpus": (config.corpus.path or config.nltk_data, "wordnet"),
        "SemCor": (config.nltk_data if config.wsd.train == "semcor" else None, "semcor"),
        "WordNet": (config.nltk_data, "wordnet"),
    }
    if (transformer := config.hierarchy.encoder.transformer) and Path(transformer).is_dir():
        inputs["transformer"] = (Path(transformer), "any")
    if config.transformer.name and Path(config.transformer.name).is_dir():
        inputs["placement transformer"] = (Path(config.transformer.name), "any")
    for name, file in config.vectors.pretrained.items():
        inputs[f"vectors {name}"] = (file.path if name in config.vectors.run else None, "any")
    for vectors in config.similarity.vectors:
        inputs[f"vectors {vectors.name}"] = (vectors.path, "any")
        inputs[f"senses {vectors.name}"] = (vectors.rothe, "senses")
    for dataset in config.similarity.datasets:
        path = dataset.path
        if path and dataset.format == "word2sense" and path.is_file():  # its three siblings are read too
            path = path.parent
        inputs[f"pairs {dataset.name}"] = (path, "pairs")
    corpora = {dataset.name: dataset.path for dataset in config.wsd.datasets}
    for name, corpus in (corpora | {"train": config.wsd.train} if corpora else {}).items():
        if isinstance(corpus, Path):
            inputs |= {f"wsd {name}": (corpus, "any"), f"wsd {name} keys": (get_key_path(corpus), "any")}
    for name, edit in config.cleaning.edits.items():
        inputs[f"edit {name}"] = (edit.file, "any")
        inputs |= {f"edit {name} data {index}": (path, "any") for index, path in enumerate(edit.reads)}
    return {role: (location, layout) for role, (location, layout) in inputs.items() if location}


def verify_inputs(identities: list[InputIdentity]) -> None:
    """Fail if an input differs from what the run recorded, so that no result is stored under a wrong identity."""
    for expected in identities:
        location = expected.location if expected.is_url else expected.path
        if identify_input(location, expected.layout) != expected:
            raise GogiError("this input changed during the run. Run again to use its new content.", expected.path)
