"""The results that Kanada, Kobayashi and Hayashi published, for comparison with a run's results."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from gogi.config.model import SimilarityConfig, VectorSet

_DATASETS = ("simlex999", "wordsim353", "word2sense")

# Pearson correlations on each of _DATASETS, from the paper's Tables 1 to 3.
_PEARSON = {
    "word": (0.4539, 0.6525, 0.3707),
    "LexemeSum": (0.2331, 0.5861, 0.2212),
    "LexemeMax": (0.3110, 0.5941, 0.2290),
    "SynsetSum": (0.4691, 0.5940, 0.4066),
    "SynsetMax": (0.5270, 0.5687, 0.3987),
    "RF": (0.2555, 0.5156, 0.2204),
    "Linear": (0.5453, 0.6523, 0.4153),
    "Ridge": (0.5469, 0.6642, 0.4196),
    "RidgeCV": (0.5423, 0.6547, 0.4106),
    "LassoCV": (0.5506, 0.6610, 0.4259),
    "RF+v": (0.1440, 0.1298, -0.0080),
    "Linear+v": (0.3028, 0.2915, 0.2459),
    "Ridge+v": (0.4158, 0.5296, 0.2670),
    "RidgeCV+v": (0.5355, 0.5332, 0.2272),
    "LassoCV+v": (0.5895, 0.6925, 0.4323),
}

# Feature importance on each of _DATASETS, from the paper's Table 4.
_IMPORTANCE = {
    "word": (0.0891, 0.4075, 0.1935),
    "LexemeSum": (0, 0.0022, 0),
    "LexemeMax": (0, 0.0226, 0),
    "SynsetSum": (0, 0.019, 0.0424),
    "SynsetMax": (0.2959, 0.1662, 0.4032),
    "w1+v": (0.1175, 0.099, 0.1689),
    "w2+v": (0.1327, 0.1382, 0.1701),
    "l1_sum+v": (0.0915, 0.0845, 0.1607),
    "l1_max+v": (0.0933, 0.0899, 0.1746),
    "l2_sum+v": (0.1079, 0.1117, None),
    "l2_max+v": (0.0994, 0.1172, None),
    "s1_sum+v": (0.0877, 0.081, 0.1482),
    "s1_max+v": (0.0818, 0.0784, 0.1456),
    "s2_sum+v": (0.0929, 0.0992, None),
    "s2_max+v": (0.087, 0.0975, None),
    "l2+v": (None, None, 0),
    "s2+v": (None, None, 0.0247),
}


def _is_google_news(vectors: VectorSet) -> bool:
    """Without a path, every vector set but spaCy's reads the built-in Google News vectors."""
    return "googlenews" in Path(vectors.path).name.lower() if vectors.path else vectors.name != "spacy"


class PublishedFigures:
    """The figures that are comparable under `config`: those of a built-in data set, for Google News vectors."""

    def __init__(self, config: SimilarityConfig) -> None:
        self._datasets = {dataset.name for dataset in config.datasets if not dataset.path} & set(_DATASETS)
        self._vectors = {vectors.name for vectors in config.vectors if _is_google_news(vectors)}

    def is_comparable(self, dataset: str, vectors: str) -> bool:
        return dataset in self._datasets and vectors in self._vectors

    def get_pearson(self, dataset: str, vectors: str, method: str) -> float | None:
        return self._get_value(_PEARSON, dataset, vectors, method)

    def get_importance(self, dataset: str, vectors: str, feature: str) -> float | None:
        return self._get_value(_IMPORTANCE, dataset, vectors, feature)

    def _get_value(
        self, table: Mapping[str, Sequence[float | None]], dataset: str, vectors: str, name: str
    ) -> float | None:
        return table[name][_DATASETS.index(dataset)] if name in table and self.is_comparable(dataset, vectors) else None
