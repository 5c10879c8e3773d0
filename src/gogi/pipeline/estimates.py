"""Estimates of the memory and time of training. They are upper bounds, as Slurm kills a job that exceeds one."""

import math
from dataclasses import dataclass
from pathlib import Path

from gogi.config.model import Config

# A longer training resumes from its checkpoint when it is resubmitted. Many clusters refuse longer requests.
MAX_MINUTES = 24 * 60
_TOKENS_PER_TEXT = 50
_PRETRAINED_DIMENSIONS = 300  # unknown until the file is read
_FLOPS_PER_SECOND = {"cpu": 1e10, "gpu": 3e12}
_SECONDS_PER_STEP = 0.03
_FEATURE_FLOPS_PER_PAIR = 20_000  # of `dual`, in sparse products that run on the CPU
_BYTES_PER_PARAMETER = 48  # weights, gradients, Adam's moments, the best epoch, and their copies for a checkpoint
_BYTES_PER_LSTM_STATE = 200  # gates and states of both directions, with their gradients and padding


@dataclass(frozen=True)
class Estimate:
    megabytes: int
    minutes: int


def estimate_training(config: Config, section: str, triples: Path, input_mb: float, has_gpu: bool) -> Estimate:
    """Estimate from the model's size and the number of rows in `triples`, which may not exist yet in a dry run."""
    from gogi.io.formats import count_rows

    hierarchy, triple_count = config.hierarchy, count_rows(triples) if triples.exists() else 0
    schedule, entity_count = getattr(hierarchy, section), triple_count / 2
    hidden = 0 if section == "init" or hierarchy.encoder.transformer else hierarchy.encoder.hidden
    word_dimensions = max(
        getattr(config.vectors, name).dimensions if name in ("fasttext", "glove") else _PRETRAINED_DIMENSIONS
        for name in config.vectors.run
    )
    lstm_parameters = 8 * hidden * (hidden + word_dimensions)
    if section == "dual":
        other_parameters = 2 * hidden * hierarchy.dual.dimensions
        example_count, candidate_count = triple_count, hierarchy.dual.negatives + schedule.batch
        pairs_per_epoch = example_count * candidate_count + triple_count / 5 * entity_count  # training and validation
        cpu_flops = pairs_per_epoch * (_FEATURE_FLOPS_PER_PAIR + 300 * hierarchy.dual.hidden)
    else:
        dimensions = hierarchy.conve.dimensions
        other_parameters = int(dimensions * (entity_count + 2 * dimensions * hierarchy.conve.filters + 2 * hidden))
        example_count, candidate_count, cpu_flops = 2 * triple_count, int(entity_count), 0
    flops = 6 * example_count * (_TOKENS_PER_TEXT * lstm_parameters + other_parameters)
    seconds = flops / _FLOPS_PER_SECOND["gpu" if has_gpu else "cpu"] + cpu_flops / _FLOPS_PER_SECOND["cpu"]
    seconds += _SECONDS_PER_STEP * example_count / schedule.batch
    byte_count = _BYTES_PER_PARAMETER * (lstm_parameters + other_parameters)
    byte_count += schedule.batch * (_BYTES_PER_LSTM_STATE * _TOKENS_PER_TEXT * hidden + 32 * candidate_count)
    byte_count += entity_count * 40 * word_dimensions  # texts and their features
    return Estimate(
        megabytes=math.ceil((4000 if has_gpu else 2500) + 2 * input_mb + byte_count / 1e6),
        minutes=min(MAX_MINUTES, math.ceil(30 + schedule.epochs * seconds / 60)),
    )


def estimate_pretraining(config: Config, name: str, words: Path, input_mb: float) -> Estimate:
    """Estimate for `fasttext` or `glove`, from the word counts in `words` and the size of the shards."""
    from gogi.io.formats import count_rows

    model, word_count = getattr(config.vectors, name), count_rows(words) if words.exists() else 0
    row_count = 4 * word_count + 2 * getattr(model, "buckets", 0)  # with the optimizer's state and the saved copy
    buffers_mb = config.corpus.memory_mb if name == "glove" else 0
    minutes_per_mb = 2e-5 * model.epochs * model.dimensions * (model.window / 5 if name == "fasttext" else 0.1)
    return Estimate(
        megabytes=math.ceil(2000 + buffers_mb + (row_count * 4 * model.dimensions + 500 * word_count) / 1e6),
        minutes=min(MAX_MINUTES, math.ceil(20 + input_mb * (0.01 + minutes_per_mb))),
    )
