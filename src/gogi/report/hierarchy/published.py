"""The results and hyperparameters that Ishii and Sasaki published, for comparison with a run's."""

from typing import NamedTuple

from gogi.cleaning.settings import resolve_edit_pipeline
from gogi.config.model import CleaningConfig, DictionaryConfig

PAPER_SPLIT_AND_MODEL = ("triple", "conve")
_MIN_IWANAMI_SENSES = 10_000  # the dictionary has several times as many; the invented sample has a few hundred


class PublishedCells(NamedTuple):
    """The cells of a row of Table 1 for one type of word vectors. None means that no value was published."""

    covered_word_count: int | None = None
    vocabulary_size: int | None = None
    coverage: float | None = None
    mrr: float | None = None


class PublishedRow(NamedTuple):
    """A row of the paper's Table 1. The word counts are those for fastText."""

    label: str
    triple_count: int
    vocabulary_size: int
    covered_word_count: int
    coverage: float
    mrr: dict[str, float]  # by type of word vectors

    def get_cells(self, vectors: str) -> PublishedCells:
        """Return the values for `vectors`, which are all None if the paper does not use those word vectors."""
        if vectors not in self.mrr:
            return PublishedCells()
        # The paper's word counts for GloVe are lower by 1, except in one row.
        offset = int(vectors == "glove" and self.label != "B①②③④")
        return PublishedCells(
            self.covered_word_count - offset, self.vocabulary_size - offset, self.coverage, self.mrr[vectors]
        )


TABLE_1 = {
    name: PublishedRow(label, triple_count, word_count, covered_count, coverage, {"fasttext": fasttext, "glove": glove})
    for name, label, triple_count, word_count, covered_count, coverage, fasttext, glove in [
        ("A", "A", 24_040, 72_619, 60_067, 0.8272, 0.60853, 0.60957),
        ("B", "B", 10_842, 72_752, 60_147, 0.8267, 0.82286, 0.82203),
        ("B1s", "B①*", 10_842, 81_039, 66_813, 0.8245, 0.83420, 0.82640),
        ("B12", "B①②", 10_842, 79_958, 68_311, 0.8543, 0.82890, 0.82590),
        ("B123", "B①②③", 10_842, 71_860, 62_275, 0.8666, 0.83137, 0.82874),
        ("B1234", "B①②③④", 10_842, 70_805, 61_449, 0.8679, 0.83177, 0.82928),
        ("B12345", "B①②③④⑤", 10_842, 48_612, 43_267, 0.8900, 0.82251, 0.82098),
        ("B1s34", "B①*③④", 10_842, 72_181, 60_417, 0.8370, 0.83341, 0.83135),
    ]
}

# The paper's values by config key. Where it gives none, it uses the default of EWISE.
HYPERPARAMETERS = {
    "vectors.fasttext.dimensions": 300,
    "vectors.glove.dimensions": 300,
    "vectors.glove.window": 10,
    "hierarchy.conve.dimensions": 200,
    "hierarchy.conve.filters": 32,
    "hierarchy.conve.input_dropout": 0.2,
    "hierarchy.conve.channel_dropout": 0.2,
    "hierarchy.conve.hidden_dropout": 0.3,
    "hierarchy.conve.label_smoothing": 0.1,
    "hierarchy.conve.bias_start": "zero",
    "hierarchy.encoder.hidden": 2048,
    "hierarchy.encoder.dropout": 0.2,
    "hierarchy.encoder.subwords": False,
    "hierarchy.encoder.standardise": False,
    "hierarchy.init.epochs": 300,
    "hierarchy.init.patience": 0,
    "hierarchy.init.batch": 128,
    "hierarchy.init.learning_rate": 1e-3,
    "hierarchy.init.schedule": "constant",
    "hierarchy.joint.epochs": 160,
    "hierarchy.joint.patience": 0,
    "hierarchy.joint.batch": 64,
    "hierarchy.joint.learning_rate": 1e-4,
    "hierarchy.joint.schedule": "constant",
    "hierarchy.joint.group_by_head": False,
    "hierarchy.joint.table_pace": 1,
    "hierarchy.joint.encoder_start": "random",
    "hierarchy.selection": "paper",
    "hierarchy.headwords_in_text": False,
    "hierarchy.encoder.transformer": None,
}


def find_comparable_rows(
    dictionary: DictionaryConfig, sense_count: int, cleaning: CleaningConfig
) -> dict[str, PublishedRow]:
    """Return `match_published_rows`, or no rows unless `dictionary`, with `sense_count` senses, is all of Iwanami."""
    is_iwanami = dictionary.format.startswith("iwanami") and sense_count >= _MIN_IWANAMI_SENSES
    return match_published_rows(cleaning) if is_iwanami and not dictionary.headwords else {}


def match_published_rows(cleaning: CleaningConfig) -> dict[str, PublishedRow]:
    """Map each setting in `cleaning.run` to the row of Table 1 that has the same edits, if any. Names are ignored."""
    rows_by_edits = {tuple(resolve_edit_pipeline(name, CleaningConfig())): row for name, row in TABLE_1.items()}
    matches = {}
    for setting in cleaning.run:
        if row := rows_by_edits.get(tuple(resolve_edit_pipeline(setting, cleaning))):
            matches[setting] = row
    return matches
