"""The inputs of a run, and their hashes."""

import json
from collections.abc import Mapping
from pathlib import Path

from gogi.cache.downloads.sources import fetch_files
from gogi.cache.downloads.urls import get_download_manifest_path
from gogi.pipeline.plan import ExperimentPlan
from gogi.pipeline.user_inputs import AS_DOWNLOADED, InputIdentity, identify_input
from gogi.tasks.similarity.datasets import get_bundled_file
from gogi.tasks.similarity.plan import ENGLISH_LEXICON


def list_run_inputs(
    plan: ExperimentPlan, identities: Mapping[str, InputIdentity]
) -> tuple[dict[str, InputIdentity], list[str]]:
    """Return those of `identities` whose data the run reads, and the names of the pinned packages that it reads."""
    config, vectors = plan.config, set(plan.used_vectors)
    roles = {f"{kind} {name}" for name in vectors for kind in ("vectors", "senses")}
    roles |= {f"pairs {dataset.name}" for dataset in config.similarity.datasets}
    if vectors & set(config.vectors.run):
        roles |= {"dictionary", "MeCab dictionary", *(role for role in identities if role.startswith("dictionary "))}
    if config.hierarchy.models:
        roles.add("transformer")
    if plan.wsd_vectors:
        roles |= {role for role in identities if role.startswith("wsd ") or role == "SemCor"}
    if plan.definition_vectors or config.similarity.datasets:
        roles.add("placement transformer")
    if vectors & {"fasttext", "glove"} and not config.uses_definition_corpus:
        roles.add("corpus")
    if ENGLISH_LEXICON in plan.similarity.lexicon_by_vectors.values():
        roles.add("WordNet")
    packages = {"nltk_data" for role in ("dictionary", "corpus", "WordNet") if role in roles - identities.keys()}
    if plan.wsd_vectors and config.wsd.train == "semcor" and not config.nltk_data:
        packages.add("semcor")
    packages |= {"spacy" for item in config.similarity.vectors if item.name == "spacy" in vectors and not item.path}
    return {role: identity for role, identity in identities.items() if role in roles}, sorted(packages)


def build_input_columns(
    inputs: Mapping[str, InputIdentity], package_markers: list[Path], datasets: list[str]
) -> dict[str, list[str]]:
    """`package_markers` are the outputs of the `fetch` rule, and `datasets` are the names of built-in data sets."""
    rows = [(role, *_describe_source(identity)) for role, identity in inputs.items()]
    for name in datasets:
        rows.append((f"pairs {name}", *_describe_source(identify_input(get_bundled_file(name) or fetch_files(name)))))
    for marker in package_markers:
        package, _, sha256 = marker.read_text().strip().partition(" sha256:")
        rows.append((marker.stem, f"{package}, from conda-forge", sha256))
    return {name: [row[index] for row in rows] for index, name in enumerate(("input", "source", "sha256"))}


def _describe_source(identity: InputIdentity) -> tuple[str, str]:
    """Return where the input came from, and its hash."""
    path = identity.path
    if identity.content_hash == AS_DOWNLOADED:
        download_manifest = json.loads(get_download_manifest_path(path).read_text())
        return f"{download_manifest['address']}, on {download_manifest['date'][:10]}", download_manifest["sha256"]
    return f"{path.name}/" if path.is_dir() else path.name, identity.content_hash
