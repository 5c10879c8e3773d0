"""The registries of readers, text encoders, models and tasks.

An entry names its implementation as `module:attribute`, which is imported only when it is used. Cache keys follow
imports, so one implementation's code is never part of another's key, and a new entry reruns nothing.
"""

from pkgutil import resolve_name
from typing import Any, NamedTuple


class ReaderEntry(NamedTuple):
    target: str  # a function of a path and a DictionaryConfig that returns a Dictionary
    path_kind: str = "file"  # what `dictionary.path` names: "file", "directory" or "file or directory"
    default_language: str = "ja"  # for `gogi clean` and the Python API


class ModelEntry(NamedTuple):
    target: str  # a subclass of SenseModel
    section: str  # the key of its config under `hierarchy`. Its rule is train_{section}
    description: str  # for the report
    starts_from_init: bool = False  # whether its initial weights are those of ConvE's init


class TaskEntry(NamedTuple):
    target: str  # its section of the report
    config_key: str  # the task runs unless this key's value is empty or zero
    tables: tuple[str, ...]  # what it writes to results/tables/


READERS = {
    "wordnet": ReaderEntry("gogi.dictionary.readers.wordnet:read_wordnet", "directory"),
    "iwanami": ReaderEntry("gogi.dictionary.readers.iwanami:read_iwanami"),
    "iwanami-xml": ReaderEntry("gogi.dictionary.readers.iwanami_xml:read_iwanami_xml", "file or directory"),
    "kaikki": ReaderEntry("gogi.dictionary.readers.kaikki:read_kaikki"),
    "gcide": ReaderEntry("gogi.dictionary.readers.gcide:read_gcide", default_language="en"),
    "table": ReaderEntry("gogi.dictionary.readers.table:read_table_dictionary", "file or directory"),
    "wn-lmf": ReaderEntry("gogi.dictionary.readers.wn_lmf:read_wn_lmf", default_language="en"),
    "tei": ReaderEntry("gogi.dictionary.readers.tei:read_tei", default_language="en"),
    "semeval-verb": ReaderEntry("gogi.dictionary.readers.taxonomy:read_taxonomy", "directory", "en"),
}
TEXT_ENCODERS = {
    "bilstm": "gogi.models.encoders.bilstm:BiLstmEncoder",
    "transformer": "gogi.models.encoders.frozen_transformer:FrozenTransformerEncoder",
}
MODELS = {
    "conve": ModelEntry(
        "gogi.models.conve.joint:JointConvE", "joint", "ConvE, with the head read from its definition", True
    ),
    "dual": ModelEntry(
        "gogi.models.dual.model:DualModel", "dual", "Both senses read from text, with features of the training graph"
    ),
}
TASKS = {
    "placement": TaskEntry(
        "gogi.report.placement.section:PlacementReport",
        "placement.folds",
        ("placement", "placement_ranks", "effects", "settings", "edits"),
    ),
    "wsd": TaskEntry(
        "gogi.report.wsd.section:WsdReport",
        "wsd.datasets",
        ("wsd", "wsd_predictions", "wsd_datasets", "effects", "settings", "edits"),
    ),
    "hierarchy": TaskEntry(
        "gogi.report.hierarchy.section:HierarchyReport",
        "hierarchy.models",
        ("hierarchy", "effects", "ranks", "curves", "coverage", "settings", "edits"),
    ),
    "similarity": TaskEntry(
        "gogi.report.similarity.section:SimilarityReport",
        "similarity.datasets",
        ("similarity", "predictions", "importance"),
    ),
}
# In the order in which they apply, which is not the paper's numbering: its ① destroys the ▽ and the placeholders that
# ② and ③ need. Each is the function of that name in the module of that name in gogi.cleaning.edits.
BUILT_IN_EDITS = (
    "drop_label_only",
    "resolve_references",
    "strip_labels",
    "strip_categories",
    "strip_notes",
    "fill_spelling",
    "fill_reading",
    "strip_parentheses",
    "strip_examples",
    "normalise_symbols",
)
FINE_TUNER = "gogi.tasks.placement.fine_tuning:build_fine_tuner"
WSD_TRANSFORMER_TRAINER = "gogi.tasks.wsd.transformer_training:TransformerTrainer"
PRETRAINERS = {
    "fasttext": "gogi.embeddings.fasttext:train_fasttext",
    "glove": "gogi.embeddings.glove.training:train_glove",
}


def get_text_encoder_target(encoder_type: str | None, transformer: str | None) -> str:
    """Return the target for the config keys `hierarchy.encoder.type` and `hierarchy.encoder.transformer`."""
    return TEXT_ENCODERS[encoder_type or ("transformer" if transformer else "bilstm")]


def import_target(target: str) -> Any:
    """Import and return the object that `target` names."""
    return resolve_name(target)
