"""Samples a dictionary by headword, for `dictionary.headwords`."""

import hashlib
from dataclasses import replace

from gogi.dictionary.model import Dictionary


def sample_headwords(dictionary: Dictionary, sample_size: int) -> Dictionary:
    """Return the part of `dictionary` that `sample_size` headwords span, in the original order.

    It has their senses, the edges whose parent is one of those senses, and the children of those edges. The sample is
    deterministic: the headwords of parents come first, then all others, and each group is ordered by hash.
    """
    headword_by_id = {sense.sense_id: sense.headword for sense in dictionary.senses}
    parent_headwords = {headword_by_id[edge.parent] for edge in dictionary.edges}
    headwords = sorted(parent_headwords, key=_hash_headword)
    if len(headwords) < sample_size:
        headwords += sorted(set(headword_by_id.values()) - parent_headwords, key=_hash_headword)
    sampled_headwords = set(headwords[:sample_size])
    edges = [edge for edge in dictionary.edges if headword_by_id[edge.parent] in sampled_headwords]
    child_ids = {edge.child for edge in edges}
    senses = [
        sense for sense in dictionary.senses if sense.headword in sampled_headwords or sense.sense_id in child_ids
    ]
    return replace(dictionary, senses=senses, edges=edges)


def _hash_headword(headword: str) -> bytes:
    return hashlib.sha256(headword.encode()).digest()
