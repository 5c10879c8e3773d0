"""Writes the task's scores, predictions, verdicts and controls."""

from collections.abc import Collection, Mapping, Sequence
from functools import cache
from pathlib import Path

import pandas as pd

from gogi.cleaning.erasure import NO_WORDS
from gogi.dictionary.examples import remove_examples
from gogi.dictionary.inventory import SenseInventory, read_inventory
from gogi.evaluation.controls import LAYOUT, build_control_table
from gogi.evaluation.steps import list_steps
from gogi.evaluation.verdicts import compare_settings
from gogi.io.formats import read_columns, read_metadata, write_table
from gogi.io.labeled_tables import LabeledPath, concatenate_tables
from gogi.models.wsd.instances import Instance, read_instances
from gogi.tasks.wsd.files import TaskFiles, read_definitions
from gogi.tasks.wsd.predictions import RANDOM
from gogi.tasks.wsd.sampling import assign_lemma_folds
from gogi.tasks.wsd.scores import KEY_COLUMNS, SCHEMA, build_wsd_table

Texts = dict[str, dict[str, str]]  # by setting and sense id
_INSTANCE_TYPES = {"dataset": str, "row": int, "instance_id": str, "lemma": str, "text": str, "start": int, "end": int}
_INSTANCE_TYPES |= {"candidates": int, "gold": int, "not_first": bool, "unseen": bool, "replicate": int}
_TEXTLESS_BASELINES = (RANDOM, "first-sense", LAYOUT)


def write_wsd_tables(
    files: TaskFiles,
    prediction_files: Sequence[LabeledPath],
    senses_by_setting: Mapping[str, Sequence[Path]],
    bases: Mapping[str, str | None],
    control_base: str,
    fold_seed: int,
    is_stochastic: bool,
    outputs: Mapping[str, Path],
) -> None:
    """`senses_by_setting` has each version of the cleaned senses that the setting's model reads.

    `prediction_files` may include those of NO_WORDS, the control of the setting `control_base`.
    """
    inventory = read_inventory(files.inventory)
    instances = _build_instance_table(files, inventory, fold_seed)
    predictions = concatenate_tables(prediction_files, KEY_COLUMNS).merge(instances, on=["dataset", "row"])
    scores = build_wsd_table(predictions[(predictions["setting"] != NO_WORDS) | (predictions["model"] == "wsd")])
    controls = build_control_table(
        scores[scores["subset"] == "all"], SCHEMA, control_base, ["wsd"], _TEXTLESS_BASELINES
    )
    write_table(outputs["controls"], controls.assign(split="lemmas"))
    write_table(outputs["scores"], scores[scores["setting"] != NO_WORDS])
    predictions = predictions[(predictions["setting"] != NO_WORDS) & (predictions["model"] == "wsd")].drop(
        columns="row"
    )
    write_table(outputs["datasets"], _build_dataset_table(files))

    candidate_ids = {sense_id for sense_id, text in zip(inventory.sense_ids, inventory.spellings, strict=True) if text}
    versions = {name: [read_definitions(path) for path in paths] for name, paths in senses_by_setting.items()}
    texts = {name: _join_versions(items, candidate_ids) for name, items in versions.items()}
    definitions = {name: items[0] for name, items in versions.items()}
    write_table(outputs["predictions"], _add_sense_texts(predictions, definitions, inventory))

    steps = list_steps(bases, texts)
    effects = compare_settings(steps, predictions, lambda _: predictions, SCHEMA, is_stochastic)
    effects = effects.rename(columns={"instances": "queries", "units": "edges"}).assign(split="lemmas")
    dataset = next((name for name in files.datasets if (predictions["dataset"] == name).any()), None)
    means = predictions[predictions["dataset"] == dataset].groupby("setting")["correct"].mean()
    write_table(outputs["effects"], effects, setting_scores=means.to_dict())


def _join_versions(versions: Sequence[Mapping[str, str]], sense_ids: Collection[str]) -> dict[str, str]:
    retained_ids = (sense_id for sense_id in versions[0] if sense_id in sense_ids)
    return {sense_id: "\n".join(version.get(sense_id, "") for version in versions) for sense_id in retained_ids}


def _build_instance_table(files: TaskFiles, inventory: SenseInventory, fold_seed: int) -> pd.DataFrame:
    seen_senses = {sense for gold in read_columns(files.corpus, "gold")[0] for sense in gold} if files.corpus else None

    def describe_instance(instance: Instance) -> tuple[object, ...]:
        instance_id, text, start, end, lemma, candidates, gold = instance
        is_ambiguous = len(candidates) > 1 and bool(gold)
        not_first = is_ambiguous and inventory.entry_senses[candidates[0]] not in gold
        unseen = is_ambiguous and seen_senses is not None and seen_senses.isdisjoint(gold)
        return instance_id, lemma, text, start, end, len(candidates), gold[0] if gold else -1, not_first, unseen

    rows = []
    for name, path in files.datasets.items():
        instances = read_instances(path)
        replicates = assign_lemma_folds(instances, fold_seed)
        rows += [(name, row, *describe_instance(item), replicates[row]) for row, item in enumerate(instances)]
    return pd.DataFrame(rows, columns=list(_INSTANCE_TYPES)).astype(_INSTANCE_TYPES)


def _build_dataset_table(files: TaskFiles) -> pd.DataFrame:
    sources = [(name, "test", path) for name, path in files.datasets.items()]
    rows = []
    for name, role, path in [*sources, *([("train", "train", files.corpus)] if files.corpus else [])]:
        lemmas = read_columns(path, "lemma")[0]
        rows.append(
            {"dataset": name, "role": role, "instances": len(lemmas), "lemmas": len(set(lemmas))} | read_metadata(path)
        )
    return pd.DataFrame(rows)


def _add_sense_texts(predictions: pd.DataFrame, definitions: Texts, inventory: SenseInventory) -> pd.DataFrame:
    """Replace the sense indices by ids, and add their definitions."""
    columns, sense_ids, language = {}, [*inventory.sense_ids, None], inventory.conventions.language
    format_definition = cache(lambda definition: definition and remove_examples(definition, language))
    for column, name in (("gold", "gold_definition"), ("prediction", "predicted_definition")):
        columns[column] = [sense_ids[index] for index in predictions[column].tolist()]
        keys = zip(predictions["setting"].tolist(), columns[column], strict=True)
        columns[name] = [format_definition(definitions[setting].get(sense_id or "")) for setting, sense_id in keys]
    return predictions.assign(**{name: pd.array(values, "str") for name, values in columns.items()})
