"""The `examples` data set, and the leaks that it must not have."""

import numpy as np
import pytest
from wsd_data import build_sense, build_senses, compute_accuracies, prepare_task, run_task

import gogi
from gogi.dictionary.examples import find_examples
from gogi.dictionary.inventory_sources import build_dictionary_inventory
from gogi.dictionary.tables import read_senses
from gogi.io.formats import read_metadata
from gogi.models.wsd.instances import iterate_batches, read_instances
from gogi.tasks.wsd import examples
from gogi.tasks.wsd.sampling import cross_validate
from gogi.text.default_corpus import read_default_corpus


@pytest.fixture
def hold_out(tmp_path, monkeypatch):
    """Return each instance's sentence and candidate ids by its id, and the remaining definitions."""
    monkeypatch.setattr(examples, "MIN_INSTANCES", 0)

    def write_dataset(senses, corpus_shards=()):
        instances = read_instances(prepare_task(tmp_path, senses, corpus_shards).examples)
        entry_senses = build_dictionary_inventory(senses, []).entry_senses
        return (
            {
                item.instance_id: (item.text, [senses[index].sense_id for index in entry_senses[item.candidates]])
                for item in instances
            },
            {sense.sense_id: sense.definition for sense in read_senses(tmp_path / "remainder")},
        )

    return write_dataset


def test_quotation_inside_prose_is_not_an_example():
    assert [item.text for item in find_examples("「はい」の丁寧な形。「ええ―」（会話）「―、どうぞ」", "ja")] == [
        "ええ―",
        "―、どうぞ",
    ]


def test_every_sense_loses_one_example_and_senses_without_any_are_no_candidates(hold_out):
    instances, definitions = hold_out(
        [
            build_sense("1", "bank", "a slope. 「they sat on the bank」 「a muddy bank」"),
            build_sense("2", "bank", "a lender. 「two banks failed」"),
            build_sense("3", "bank", "a row. 「a tier of oars」"),  # without the headword, so never the answer
            build_sense("4", "bank", "a tilt."),
            build_sense("5", "oar", "a pole. 「pull the oar」"),  # its only sense
        ]
    )
    assert {key: candidates for key, (_, candidates) in instances.items()} == {key: ["1", "2", "3"] for key in "12"}
    assert [definition.count("「") for definition in definitions.values()] == [1, 0, 0, 0, 0]
    assert instances["1"][0] not in definitions["1"]


def test_candidates_have_the_part_of_speech_of_the_answer(hold_out):
    labels = ["n.", "n.", "v. t."]
    instances, _ = hold_out([build_sense(str(i), "fold", f"(({x})) text. 「fold {i}」") for i, x in enumerate(labels)])
    assert instances == {"0": ("fold 0", ["0", "1"]), "1": ("fold 1", ["0", "1"])}


def test_held_out_example_is_removed_from_every_sense_and_in_every_language(hold_out):
    rows = [
        ("1", "上がる", "高くなる。「気温が―」（The temperature rises.）「The temperature goes up」"),
        ("2", "上がる", "終わる。「雨が上がった」"),
        ("3", "気温", "大気の温度。「―が上がる」「―が上がる。」"),
        ("4", "雨", "空から降る水。「雨が上がった」「雨が 上がった！」「雨が上がった」（例）"),
    ]
    instances, definitions = hold_out([build_sense(*row, "ja", placeholders=True) for row in rows])
    assert {key: text for key, (text, _) in instances.items()} == {"1": "気温が上がる", "2": "雨が上がった"}
    assert list(definitions.values()) == ["高くなる。", "終わる。", "大気の温度。", "空から降る水。"]


def test_example_in_the_corpus_of_the_word_vectors_is_not_tested(hold_out, write, tmp_path):
    senses = [
        build_sense("1", "bank", "a slope. 「It's a muddy bank」"),
        build_sense("2", "bank", "a lender. 「a bank loan」"),
    ]
    instances, _ = hold_out(senses, [write("he said `` it 's a muddy bank '' .\na bank loan was denied .\n")])
    assert list(instances) == ["2"]
    assert read_metadata(tmp_path / "examples")["notes"][0].startswith("1 examples are not tested")


@pytest.mark.parametrize(("language", "expected_count"), [("en", 1), ("ja", 0)])
def test_default_corpus_lacks_exactly_the_held_out_examples(nltk_data, language, expected_count):
    senses = gogi.read_dictionary(nltk_data, "wordnet", language).senses
    (held_out,) = examples.select_held_out_examples(senses, build_dictionary_inventory(senses, [])).values()
    texts = {item.text for sense in senses for item in find_examples(sense.definition, language)}
    in_corpus = texts.intersection(read_default_corpus(language, nltk_data))
    assert in_corpus == texts - {held_out}
    assert len(in_corpus) == expected_count


def test_no_lemma_is_in_both_the_training_and_the_test_instances(tmp_path):
    senses = build_senses()
    instances, training_lemmas = read_instances(prepare_task(tmp_path, senses).examples), []

    def record_training_lemmas(is_used):
        training_lemmas.append({item.lemma for item, used in zip(instances, is_used, strict=True) if used})
        return np.full(3 * len(instances), len(training_lemmas) - 1)

    folds = cross_validate(instances, build_dictionary_inventory(senses, []), record_training_lemmas)[::3]
    assert len(training_lemmas) == 5
    assert not any(item.lemma in training_lemmas[int(fold)] for item, fold in zip(instances, folds, strict=True))


def test_model_reads_definitions_through_word_vectors(tmp_path):
    accuracies = compute_accuracies(run_task(tmp_path, build_senses()))
    assert accuracies["wsd"] > 0.95
    assert [accuracies[name] for name in ("random", "first-sense", "lesk")] == pytest.approx([1 / 3] * 3)


def test_score_falls_to_random_if_definitions_are_shuffled_among_the_senses_of_a_lemma(tmp_path):
    accuracies = compute_accuracies(run_task(tmp_path, build_senses(250, shuffles_definitions=True)))
    assert accuracies["wsd"] == pytest.approx(1 / 3, abs=0.06)  # three standard errors


def test_dropping_a_sense_removes_a_candidate_but_no_instance(tmp_path):
    senses = build_senses()
    dropped = {sense.sense_id for sense in senses if sense.sense_id.endswith("sea")}
    predictions = run_task(tmp_path, senses, dropped=dropped)
    assert (predictions["model"] == "wsd").sum() == 60
    assert compute_accuracies(predictions)["wsd"] == pytest.approx(2 / 3)
    assert compute_accuracies(predictions)["random"] == pytest.approx(1 / 3)


def test_too_few_examples_skip_the_data_set_but_leave_a_usable_model(tmp_path):
    assert run_task(tmp_path, build_senses(3)).empty
    assert "skipped: it has 9 usable examples" in read_metadata(tmp_path / "examples")["notes"][0]
    (word,) = gogi.load_disambiguator(tmp_path / "model").disambiguate("a goat and a zabak", "zabak")
    assert word.senses[0].sense_id == "zabak farm"


def test_word_with_very_many_senses_is_tested_in_bounded_groups(hold_out):
    senses = [build_sense(f"s{index}", "set", f"sense {index}. 「a set of {index}」") for index in range(250)]
    instances, _ = hold_out(senses)
    assert len(instances) == 250
    assert {len(candidates) for _, candidates in instances.values()} == {83, 84}
    assert all(sense_id in candidates for sense_id, (_, candidates) in instances.items())


def test_batch_of_instances_has_a_bounded_number_of_candidates():
    batches = list(iterate_batches([2] * 5000 + [2000] * 1000, int))
    assert [len(batch) for batch in batches] == [4096, 904, 262, 262, 262, 214]
