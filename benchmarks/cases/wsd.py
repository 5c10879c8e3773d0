"""Disambiguating the instances of a .data.xml file with English WordNet, against pywsd's simple Lesk."""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np

import gogi
from benchmarks.inputs import WORK_DIRECTORY, build_targets
from benchmarks.measure import Comparison, Contender, Skipped
from gogi.dictionary.inventory import SenseInventory
from gogi.inference.wsd_directory import load_wsd_model
from gogi.io.wsd_files import Target, get_key_path, iterate_targets, read_gold_keys
from gogi.models.wsd.instances import build_instance

PEER = "pywsd"
_PYWSD_TAGS = {"NOUN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
_WARM_UP_COUNT, _SMALL_INSTANCE_COUNT = 20, 500
Disambiguate = Callable[[Sequence[Target]], list[int]]  # returns sense indices, or -1


def benchmark_wsd() -> Iterator[Comparison | Skipped]:
    if not (find_spec("pywsd") and (path := os.environ.get("WSD_DATA"))):
        yield Skipped(PEER, "it isn't installed, or WSD_DATA doesn't name a .data.xml file")
        return
    model = load_wsd_model(build_targets("wsd/model/model.json", graph="english")[0].parent, None)
    inventory, keys = model.featurizer.inventory, read_gold_keys(get_key_path(Path(path)), "en")

    def disambiguate(targets: Sequence[Target]) -> list[int]:
        pairs, scores = model.score_candidates([build_instance(target, inventory) for target in targets])
        return np.r_[pairs.senses, -1][pairs.select_best(scores)].tolist()

    def build_contender(function: Disambiguate, targets: Sequence[Target]) -> Contender:
        gold = [{inventory.sense_index_by_key.get(key) for key in keys[target.instance_id][1]} for target in targets]
        return Contender(lambda _: function(targets), lambda senses: np.mean(list(map(set.__contains__, gold, senses))))

    functions, all_targets = (disambiguate, _load_pywsd(inventory)), list(iterate_targets(Path(path), "en"))
    for function in functions:
        function(all_targets[:_WARM_UP_COUNT])
    for targets in (all_targets[:_SMALL_INSTANCE_COUNT], all_targets):
        # pywsd caches the words of each sense that it has seen, so it is much faster on a text that it has read before.
        for name, wrap in (("new", _clear_pywsd_cache_before), ("repeated", lambda function: function)):
            contenders = build_contender(functions[0], targets), build_contender(wrap(functions[1]), targets)
            yield Comparison(PEER, f"{len(targets):,} {name} instances", 1, "F1", 0.001, *contenders)


def _clear_pywsd_cache_before(function: Disambiguate) -> Disambiguate:
    from pywsd.lesk import _cached_signature

    def call_function(targets: Sequence[Target]) -> list[int]:
        _cached_signature.cache_clear()
        return function(targets)

    return call_function


def _load_pywsd(inventory: SenseInventory) -> Disambiguate:
    """Its fastest mode: it is given the part of speech, and skips tagging and lemmatizing the context."""
    import nltk
    import pywsd
    import wn

    from gogi.cache.downloads.nltk_data import get_nltk_directory

    nltk.data.path.append(str(get_nltk_directory(None)))
    pywsd.lesk.word_tokenize = partial(nltk.word_tokenize, preserve_line=True)  # needs no sentence splitter's data
    # It would download another WordNet, which lacks some of the gold senses.
    wn.config.data_directory = WORK_DIRECTORY / "wn"
    if not wn.lexicons():
        gogi.write_dictionary(gogi.read_dictionary(None, "wordnet", "en"), lmf_path := WORK_DIRECTORY / "wordnet.xml")
        wn.add(lmf_path, progress_handler=None)
    pywsd._wordnet.LEXICON = wn.lexicons()[0].specifier()
    index_by_id = {synset.id: inventory.sense_index_by_key[synset.metadata()["identifier"]] for synset in wn.synsets()}

    def disambiguate(target: Target) -> int:
        arguments = target.text.lower(), target.lemma.replace("_", " "), _PYWSD_TAGS.get(target.part_of_speech)
        synset = pywsd.simple_lesk(*arguments, lemma=False, context_is_lemmatized=True)
        return index_by_id[synset.id] if synset else -1

    return lambda targets: list(map(disambiguate, targets))
