"""Turns each model's scores of the candidates into a table with a row per instance."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from gogi.arrays import FloatArray
from gogi.dictionary.inventory import SenseInventory
from gogi.models.wsd.instances import Instance, list_pairs
from gogi.models.wsd.model import compute_probabilities

RANDOM = "random"  # its `correct` is the expected value


def build_prediction_table(
    instances: Sequence[Instance], logits_by_model: Mapping[str, FloatArray], inventory: SenseInventory
) -> pd.DataFrame:
    """The logits cover the instances with several candidates. `prediction` is a sense index, or -1 without any."""
    pairs, tables = list_pairs(instances, inventory), []
    is_gold, is_ambiguous = pairs.mark_gold(instances), (np.diff(pairs.offsets) > 1)[pairs.rows]
    for model, ambiguous_logits in logits_by_model.items():
        logits = np.zeros(len(pairs.rows), np.float32)
        logits[is_ambiguous] = ambiguous_logits
        probabilities, best = compute_probabilities(pairs, logits), pairs.select_best(logits)
        correct = np.r_[is_gold, False][best].astype(float)
        if model == RANDOM:
            correct = np.bincount(pairs.rows, probabilities * is_gold, len(instances))
        columns = {"prediction": np.r_[pairs.senses, -1][best], "score": np.r_[probabilities, 0][best]}
        tables.append(pd.DataFrame({"model": model, "row": np.arange(len(instances)), **columns, "correct": correct}))
    return pd.concat(tables, ignore_index=True).astype({"model": str})
