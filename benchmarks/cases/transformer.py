"""Encoding definitions, against the default `encode` of sentence-transformers."""

import random
from collections.abc import Iterator
from importlib.util import find_spec

import numpy as np
import torch

import gogi
from benchmarks.inputs import THREAD_COUNT
from benchmarks.measure import Comparison, Contender, Skipped
from gogi.arrays import FloatArray
from gogi.config.model import DictionaryConfig
from gogi.dictionary.load import read_dictionary
from gogi.embeddings.transformer.encoder import PretrainedEncoder
from gogi.embeddings.transformer.source import resolve_cached_encoder

PEER = "sentence-transformers"
# The encoders of the presets, with their languages and the numbers of edges to encode.
_ENCODERS = {"paraphrase-multilingual-MiniLM-L12-v2": ("ja", 150, 1000), "all-mpnet-base-v2": ("en", 400)}


def benchmark_transformer() -> Iterator[Comparison | Skipped]:
    if not find_spec("sentence_transformers"):
        yield Skipped(PEER, "it isn't installed")
        return
    torch.set_num_threads(THREAD_COUNT)
    for name, (language, *edge_counts) in _ENCODERS.items():
        yield from _compare_encoders(name, read_dictionary(DictionaryConfig(language=language, graph=[])), edge_counts)


def _compare_encoders(name: str, dictionary: gogi.Dictionary, edge_counts: list[int]) -> Iterator[Comparison]:
    from sentence_transformers import SentenceTransformer

    directory = resolve_cached_encoder(f"sentence-transformers/{name}", None, None).directory
    encoder, peer = PretrainedEncoder(directory, torch.device("cpu")), SentenceTransformer(str(directory), device="cpu")
    encoder.quantize_layers()
    definitions = {sense.sense_id: sense.definition for sense in dictionary.senses}
    child_by_parent = {edge.parent: edge.child for edge in dictionary.edges}
    for edge_count in edge_counts:
        pairs = random.Random(0).sample(sorted(child_by_parent.items()), edge_count)
        texts = [definitions[sense_id] for pair in pairs for sense_id in pair]
        yield Comparison(
            PEER,
            f"{len(texts):,} definitions, {name}",
            THREAD_COUNT,
            "MRR of the parent",
            0.01,
            Contender(lambda _, texts=texts: encoder.encode_texts(texts, False), _compute_parent_mrr),
            Contender(lambda _, texts=texts: peer.encode(texts, normalize_embeddings=True), _compute_parent_mrr),
        )


def _compute_parent_mrr(vectors: FloatArray) -> float:
    """The rows alternate between a parent and its child. Each child ranks all the parents by cosine similarity."""
    similarities = vectors[1::2] @ vectors[::2].T
    return float(np.mean(1 / (similarities >= similarities.diagonal()[:, None]).sum(axis=1)))
