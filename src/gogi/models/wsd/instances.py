"""A word to disambiguate, with its candidates, and the file of such instances."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from gogi.arrays import BoolArray, IntArray
from gogi.dictionary.inventory import SenseInventory, fold_lemma
from gogi.dictionary.parts_of_speech import ANY, parse_parts_of_speech
from gogi.io.formats import read_columns, write_table
from gogi.io.wsd_files import Target
from gogi.text.contexts import Context, crop_context

_MAX_BATCH_INSTANCES = 4096
_MAX_BATCH_PAIRS = 1 << 19


class Instance(NamedTuple):
    instance_id: str
    text: str
    start: int
    end: int
    lemma: str
    candidates: list[int]  # entries of the inventory, in its order
    gold: list[int]  # the indices of the correct senses, if they are known

    @property
    def context(self) -> Context:
        return Context(self.text, self.start, self.end)


class Pairs(NamedTuple):
    """The (instance, candidate) pairs of a list of instances, in order."""

    rows: IntArray  # each pair's instance
    entries: IntArray
    senses: IntArray
    offsets: IntArray  # the pairs of instance i start at offsets[i]

    @property
    def columns(self) -> IntArray:
        """Each pair's position among its instance's candidates."""
        return np.arange(len(self.rows)) - self.offsets[self.rows]

    def mark_gold(self, instances: Sequence[Instance]) -> BoolArray:
        pairs = zip(self.rows.tolist(), self.senses.tolist(), strict=True)
        return np.array([sense in instances[row].gold for row, sense in pairs], bool)

    def sum_rows(self, values: np.ndarray) -> np.ndarray:
        """Return, for each pair, the sum of `values` over its instance."""
        return np.bincount(self.rows, values, len(self.offsets) - 1)[self.rows]

    def select_best(self, scores: np.ndarray) -> IntArray:
        """Return each instance's first pair with the highest score, or -1 if it has no candidate."""
        order = np.r_[np.lexsort((-scores, self.rows)), -1]
        return np.where(np.diff(self.offsets) > 0, order[self.offsets[:-1]], -1)


def iterate_batches[Item](items: Iterable[Item], count_candidates: Callable[[Item], int]) -> Iterator[list[Item]]:
    """Yield `items`, which each have an instance, in batches whose matrix of candidates has a bounded size."""
    batch: list[Item] = []
    width = 0
    for item in items:
        width = max(width, count := count_candidates(item))
        if batch and (len(batch) == _MAX_BATCH_INSTANCES or (len(batch) + 1) * width > _MAX_BATCH_PAIRS):
            yield batch
            batch, width = [], count
        batch.append(item)
    if batch:
        yield batch


def list_pairs(instances: Sequence[Instance], inventory: SenseInventory) -> Pairs:
    counts = [len(instance.candidates) for instance in instances]
    entries = np.array([entry for instance in instances for entry in instance.candidates], np.int64)
    rows = np.repeat(np.arange(len(instances)), counts)
    return Pairs(rows, entries, inventory.entry_senses[entries], np.cumsum([0, *counts], dtype=np.int64))


def remove_candidates(
    instances: Sequence[Instance], is_retained: BoolArray, inventory: SenseInventory
) -> list[Instance]:
    """Return `instances` with only the candidates whose senses are in `is_retained`."""
    if is_retained.all():
        return list(instances)
    is_candidate = is_retained[inventory.entry_senses]
    return [
        instance._replace(candidates=[entry for entry in instance.candidates if is_candidate[entry]])
        for instance in instances
    ]


def build_instance(target: Target, inventory: SenseInventory, gold: Sequence[int] = ()) -> Instance:
    """If the lemma has no sense with the target's part of speech, all its senses are candidates."""
    lemma = fold_lemma(target.lemma)
    candidates = inventory.list_entries(lemma, parse_parts_of_speech(target.part_of_speech))
    context = crop_context(target.text, target.start, target.end)
    return Instance(target.instance_id, *context, lemma, candidates or inventory.list_entries(lemma, ANY), list(gold))


def write_instances(path: Path, instances: Sequence[Instance], **metadata: Any) -> None:
    types = [pa.string(), pa.string(), pa.int64(), pa.int64(), pa.string(), *[pa.list_(pa.int64())] * 2]
    columns = {
        name: pa.array([instance[index] for instance in instances], column_type)
        for index, (name, column_type) in enumerate(zip(Instance._fields, types, strict=True))
    }
    write_table(path, columns, **metadata)


def read_instances(path: Path) -> list[Instance]:
    return list(map(Instance, *read_columns(path, *Instance._fields)))
