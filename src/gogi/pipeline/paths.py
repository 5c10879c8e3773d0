"""The paths that several rules share. Fields in braces are wildcards."""

from pathlib import Path

from gogi.cache.downloads.urls import get_local_path


class ResultPaths:
    senses = "results/dictionary/senses.parquet"
    edges = "results/dictionary/edges.parquet"
    sources = "results/dictionary/sources.parquet"
    unsampled_senses = "results/dictionary/unsampled.parquet"  # those that `dictionary.headwords` excludes
    cleaned_senses = "results/cleaned/{setting}/senses.parquet"
    edit_counts = "results/cleaned/{setting}/edits.parquet"
    leaks = "results/cleaned/{setting}/leaks.parquet"
    tokens = "results/cleaned/{setting}/tokens.parquet"
    vocabulary = "results/cleaned/{setting}/vocabulary.parquet"
    transformer_vectors = "results/cleaned/{setting}/transformer.safetensors"
    encoder_manifest = "results/encoder.json"
    graph_edges = "results/graphs/{graph}/edges.parquet"
    triples = "results/graphs/{graph}/{split}/triples.parquet"
    init_directory = "results/graphs/{graph}/{split}/init-{seed}"
    model_directory = "results/hierarchy/{setting}/{vectors}/{split}/{model}-{seed}"
    baseline_ranks = "results/hierarchy/{setting}/{split}-baselines/{vectors}.parquet"
    common_ranks = "results/comparisons/{setting}/ranks.parquet"
    placement_texts = "results/placement/{setting}/texts.parquet"
    placement_queries = "results/placement/{setting}/queries.parquet"
    placement_query_vectors = "results/placement/{setting}/query_transformer.safetensors"
    placement_transformer_vectors = "results/placement/{setting}/transformer.safetensors"
    transformer_manifest = "results/transformer.json"
    word_vectors = "results/vectors/{vectors}.safetensors"
    replicate_vectors = "results/vectors/replicates/{vectors}/{purpose}-{replicate}.safetensors"
    coverage_check = "results/vectors/{vectors}.checked"
    lexicon = "results/lexicons/{lexicon}.parquet"
    sense_vectors = "results/senses/{vectors}/senses.safetensors"
    combined_model = "results/similarity/{dataset}/{vectors}/combined.safetensors"
    package_marker = "results/data/{archive}.txt"
    input_check = "results/checked"
    timing_list = "results/timings/jobs.txt"
    recommendation = "results/tables/recommendation.parquet"
    table = "results/tables/{table}.parquet"


def ensure_provenance_marker() -> Path:
    """Return a file that is as old as Snakemake's record of parameters and code. It is an input of the first rules.

    If that record is lost, Snakemake would trust every result. A new marker makes it check them all.
    """
    marker = Path(".snakemake/gogi-provenance")
    if not marker.exists():
        marker.parent.mkdir(exist_ok=True)
        marker.touch()
    return marker


def get_source_inputs(path_or_url: Path | str | None, default_package: str = "nltk_data") -> list[Path | str]:
    """Return the `input` of a rule that reads a user's file, a URL, or without either a pinned package."""
    inputs: list[Path | str] = [ensure_provenance_marker()]
    if isinstance(path_or_url, str):
        inputs.append(get_local_path(path_or_url))
    elif path_or_url is None:
        inputs.append(ResultPaths.package_marker.format(archive=default_package))
    return inputs
