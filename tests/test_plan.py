import pytest

from gogi.config.load import load_config
from gogi.errors import GogiError
from gogi.tasks.similarity.plan import plan_similarity

TRAINED_VECTORS = ["fasttext", "glove"]


def build_plan(**config):
    return plan_similarity(load_config([], config))


def test_default_plan_scores_japanese_definitions_on_english_pairs():
    plan = build_plan()
    assert plan.vector_groups_by_dataset == {"simlex999": [["googlenews"]], "wordsim353": [["googlenews"]]}
    assert plan.encoder_lexicon_by_dataset == {"simlex999": "wordnet-en", "wordsim353": "wordnet-en"}
    assert plan.lexicon_by_vectors == {"googlenews": "wordnet-en", "fasttext": "wordnet-ja", "glove": "wordnet-ja"}


def test_non_wordnet_dictionary_is_scored_only_in_its_language(write):
    datasets = ["simlex999", {"name": "custom", "path": write("犬,猫,5")}]
    plan = build_plan(dictionary={"format": "iwanami"}, similarity={"datasets": datasets})
    assert (plan.vector_groups_by_dataset, plan.encoder_lexicon_by_dataset) == (
        {"simlex999": [["googlenews"]], "custom": [TRAINED_VECTORS]},
        {"custom": "dictionary"},
    )
    with pytest.raises(GogiError, match="these pairs are Japanese"):
        build_plan(dictionary={"language": "en"}, similarity={"datasets": datasets})


def test_plan_without_hierarchy_models_uses_only_pretrained_vectors():
    plan = build_plan(hierarchy={"models": []})
    assert (plan.lexicon_by_vectors, plan.encoder_lexicon_by_dataset) == ({"googlenews": "wordnet-en"}, {})
