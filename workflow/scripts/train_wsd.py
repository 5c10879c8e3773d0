"""Train the `wsd` model under one setting, and predict each data set with it and with the baselines."""

from pathlib import Path

from gogi.config.registry import WSD_TRANSFORMER_TRAINER, import_target
from gogi.pipeline.arguments import EncoderManifest, Input, Output, Wildcard
from gogi.pipeline.stage import run_stage
from gogi.tasks.wsd.files import TaskFiles


def main(
    files: TaskFiles,
    senses: Input[Path],
    complete_senses: Input[Path | None],
    vectors: Input[Path],
    replicate_vectors: Input[list[Path]],
    encoder: Input[EncoderManifest[Path | None]],
    fold_seed: int,
    fine_tune: bool,
    seed: Wildcard[int],
    predictions: Output[Path],
    weights: Output[Path],
    device: str = "cpu",
    threads: int = 1,
) -> None:
    from gogi.embeddings.transformer.source import read_encoder_manifest
    from gogi.embeddings.word_vectors import read_vectors
    from gogi.io.formats import write_arrays, write_table
    from gogi.io.state import flatten_state
    from gogi.models.wsd.storage import get_trained_state
    from gogi.tasks.wsd.experiment import build_featurizer, run_experiment

    featurizer, trainer = build_featurizer(files, senses, read_vectors(vectors)), None
    if encoder:
        options = read_encoder_manifest(encoder), fine_tune, seed, device, weights.parent
        trainer = import_target(WSD_TRANSFORMER_TRAINER)(featurizer, *options)
    other_vectors = map(read_vectors, replicate_vectors)
    model, table = run_experiment(files, featurizer, trainer, complete_senses, other_vectors, fold_seed)
    write_table(predictions, table)
    write_arrays(
        weights, flatten_state(get_trained_state(model) | {"encoder": trainer.encoder_weights if trainer else {}})
    )


if __name__ == "__main__":
    run_stage(main, cache_name="train_wsd")
