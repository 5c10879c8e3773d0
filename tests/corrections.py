"""Parses a source as the workflow does, and makes random decisions on it."""

import contextlib

import gogi
from gogi.config.model import DictionaryConfig
from gogi.dictionary.load import read_dictionary, select_sample
from gogi.dictionary.sources import write_sources
from gogi.dictionary.tables import write_edges, write_senses
from gogi.inference.audit import Finding
from gogi.review.corrections import Corrections
from gogi.review.decisions import read_decisions
from gogi.review.session import ConflictError


def parse_source(directory, name, format_name, language="en", **options):
    """Write what the workflow's `parse` writes, and return the review of that run."""
    config = DictionaryConfig(format=format_name, language=language, path=directory / name, **options)
    dictionary = select_sample(read_dictionary(config), config)
    write_senses(directory / "results/dictionary/senses.parquet", dictionary)
    write_sources(directory / "results/dictionary/sources.parquet", dictionary.senses)
    write_edges(directory / "results/dictionary/edges.parquet", dictionary.edges)
    (directory / "results/dictionary/source.json").write_text(config.model_dump_json())
    return gogi.load_review(directory / "results")


def merge(duplicate_id, original_id):
    return Finding("duplicate", duplicate_id, original_id, 1, "")


def move(sense_id, old_parent_id, new_parent_id):
    return Finding("misplaced", sense_id, new_parent_id, 1, old_parent_id)


def accept_random_findings(review, dictionary, rng, count):
    """Return the corrections that follow from up to `count` accepted findings."""
    sense_ids = [sense.sense_id for sense in dictionary.senses]
    for _ in range(count):
        if dictionary.edges and rng.random() < 0.6:
            finding = move(*rng.choice(dictionary.edges), rng.choice(sense_ids))
        else:
            finding = merge(*rng.sample(sense_ids, 2))
        with contextlib.suppress(ConflictError):
            review.record_decision(finding, "accepted")
    senses = {sense.sense_id: sense for sense in dictionary.senses}
    return Corrections(senses, dictionary.edges, read_decisions(review.path))
