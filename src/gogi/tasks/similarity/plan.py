"""Which vectors are scored on which data set, and through which lexicon."""

from dataclasses import dataclass, field

from gogi.config.model import Config
from gogi.errors import GogiError
from gogi.tasks.similarity.datasets import read_records
from gogi.tasks.similarity.pair_files import detect_language

ENGLISH_LEXICON, DICTIONARY_LEXICON = "wordnet-en", "dictionary"


@dataclass(frozen=True)
class SimilarityPlan:
    lexicon_by_vectors: dict[str, str] = field(default_factory=dict)
    # For each data set, the groups of vector sets that `combined` uses jointly. A group has one lexicon.
    vector_groups_by_dataset: dict[str, list[list[str]]] = field(default_factory=dict)
    encoder_lexicon_by_dataset: dict[str, str] = field(
        default_factory=dict
    )  # the lexicon of each data set that encoders are scored on


def plan_similarity(config: Config) -> SimilarityPlan:
    """Return the plan for `config`.

    Raises GogiError if a data set is invalid, or is Japanese and the dictionary is not.
    """
    plan, is_wordnet, language = SimilarityPlan(), config.dictionary.format == "wordnet", config.dictionary.language
    trained_vectors = list[str](config.vectors.run)
    pretrained_vectors = [vectors.name for vectors in config.similarity.vectors]
    dictionary_lexicon = f"wordnet-{language}" if is_wordnet else DICTIONARY_LEXICON
    for dataset in config.similarity.datasets:
        records = read_records(dataset) if dataset.path else []
        # With a dictionary in a third language, the user's own pairs are in that language.
        is_english = detect_language(records) == "en" and (language in ("ja", "en") or not dataset.path)
        has_sense_keys = bool(records[0].sense_key) if records else dataset.name == "word2sense"
        matches_dictionary = is_english == (language == "en") and (is_wordnet or not has_sense_keys)
        if not (is_english or matches_dictionary):
            raise GogiError(
                "these pairs are Japanese, but the dictionary is not. Remove them from `similarity.datasets`.",
                dataset.path,
            )
        plan.vector_groups_by_dataset[dataset.name] = [pretrained_vectors] * is_english + [
            trained_vectors
        ] * matches_dictionary
        if is_english:
            plan.lexicon_by_vectors.update(dict.fromkeys(pretrained_vectors, ENGLISH_LEXICON))
        # Japanese WordNet has the English one's synset ids, so its definitions serve English pairs too.
        if config.hierarchy.models and (matches_dictionary or is_wordnet):
            plan.encoder_lexicon_by_dataset[dataset.name] = (
                dictionary_lexicon if matches_dictionary else ENGLISH_LEXICON
            )
        # Vectors that are trained for the hierarchy models also get sense vectors, for `gogi similar`.
        if matches_dictionary or config.hierarchy.models:
            plan.lexicon_by_vectors.update(dict.fromkeys(trained_vectors, dictionary_lexicon))
    return plan
