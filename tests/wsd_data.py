"""An invented English dictionary whose senses differ by topic, and the `wsd` task run on it in this process."""

import random

import numpy as np

from gogi.dictionary.inventory import write_inventory
from gogi.dictionary.inventory_sources import build_dictionary_inventory
from gogi.dictionary.model import Conventions, Sense
from gogi.dictionary.tables import read_senses
from gogi.embeddings.word_vectors import WordVectors, write_vectors
from gogi.inference.wsd_completion import complete_wsd_directory
from gogi.io.formats import write_arrays, write_table
from gogi.io.state import flatten_state
from gogi.models.wsd.storage import get_trained_state
from gogi.tasks.wsd.corpora import read_labeled_targets, write_corpus
from gogi.tasks.wsd.examples import write_examples_dataset
from gogi.tasks.wsd.experiment import build_featurizer, run_experiment
from gogi.tasks.wsd.files import TaskFiles

TOPICS = {
    "sea": ["wave", "tide", "harbor", "sailor", "anchor", "shore", "deck", "gull"],
    "farm": ["barn", "plow", "wheat", "goat", "meadow", "fence", "hay", "soil"],
    "music": ["chord", "violin", "tempo", "choir", "melody", "drum", "flute", "tune"],
}
WORDS = [word for words in TOPICS.values() for word in words]


def list_lemmas(count):
    return [f"z{a}{b}{c}k" for a in "aeiou" for b in "bcdfghlmnp" for c in "aeiou"][:count]


def build_sense(sense_id, headword, definition, language="en", placeholders=False):
    return Sense(sense_id, headword, "", (headword,), definition, Conventions(language, placeholders))


def build_senses(lemma_count=20, shuffles_definitions=False):
    """Each lemma has a sense per topic, with one example. No word is in both a definition and its example."""
    rng, senses = random.Random(0), []
    for lemma in list_lemmas(lemma_count):
        definitions = [" ".join(rng.sample(words[:4], 2)) for words in TOPICS.values()]
        if shuffles_definitions:
            rng.shuffle(definitions)
        for (topic, words), definition in zip(TOPICS.items(), definitions, strict=True):
            before, after = rng.sample(words[4:], 2)
            senses.append(build_sense(f"{lemma} {topic}", lemma, f"{definition}. 「the {before} {lemma}s {after}」"))
    return senses


def build_word_vectors():
    rng = np.random.default_rng(0)
    matrix = np.repeat(np.eye(3, 8), 8, axis=0) + 0.02 * rng.normal(size=(len(WORDS), 8))
    return WordVectors(WORDS, matrix.astype(np.float32))


def write_annotated_corpus(path, rows):
    """Each row is (text before, lemma, text after, sense key). Return the path."""
    sentences = [
        f'<sentence id="s{index}"><wf>{before}</wf><instance id="d{index % 40}.s{index}" lemma="{lemma}" pos="NOUN">'
        f"{lemma}</instance><wf>{after}</wf></sentence>"
        for index, (before, lemma, after, _) in enumerate(rows)
    ]
    path.write_text("\n".join(["<corpus><text>", *sentences, "</text></corpus>"]), "utf-8")
    keys = "".join(f"d{index % 40}.s{index} {row[3]}\n" for index, row in enumerate(rows))
    path.with_name(path.name.replace(".data.xml", ".gold.key.txt")).write_text(keys, "utf-8")
    return path


def build_corpus_rows(lemmas, count, seed, shift=0):
    """With `shift`, a context has another topic than its sense's definition, which only the corpus can teach."""
    rng, rows = random.Random(seed), []
    for _ in range(count):
        lemma, index = rng.choice(lemmas), rng.randrange(3)
        before, after = (" ".join(rng.sample([*TOPICS.values()][(index + shift) % 3][4:], 2)) for _ in range(2))
        rows.append((before, lemma, after, f"{lemma}_{[*TOPICS][index]}"))
    return rows


def write_definitions(path, senses):
    write_table(path, {name: [getattr(sense, name) for sense in senses] for name in ("sense_id", "definition")})
    return path


def prepare_task(directory, senses, corpus_shards=(), **corpora):
    """`corpora` are lists of rows, by name. The one named `train` is the training corpus."""
    inventory = build_dictionary_inventory(senses, [])
    write_inventory(directory / "inventory", inventory)
    write_examples_dataset(senses, inventory, corpus_shards, directory / "examples", directory / "remainder")
    for name, rows in corpora.items():
        path = write_annotated_corpus(directory / f"{name}.data.xml", rows)
        write_corpus(directory / name, read_labeled_targets(path, "en"), inventory, path)
    datasets = {name: directory / name for name in ("examples", *corpora) if name != "train"}
    corpus = directory / "train" if "train" in corpora else None
    return TaskFiles(directory / "inventory", datasets, directory / "examples", corpus)


def run_task(directory, senses, create_trainer=None, record=None, dropped=(), **corpora):
    """Return the predictions, and write the model to `directory`/model."""
    files, vectors = prepare_task(directory, senses, **corpora), build_word_vectors()
    remainder = [sense for sense in read_senses(directory / "remainder") if sense.sense_id not in dropped]
    complete = write_definitions(directory / "complete", [sense for sense in senses if sense.sense_id not in dropped])
    featurizer = build_featurizer(files, write_definitions(directory / "cleaned", remainder), vectors)
    trainer = create_trainer and create_trainer(featurizer)
    model, predictions = run_experiment(files, featurizer, trainer, complete)
    encoder_weights = trainer.encoder_weights if trainer else {}
    write_arrays(directory / "weights", flatten_state(get_trained_state(model) | {"encoder": encoder_weights}))
    write_vectors(directory / "vectors", vectors)
    inputs = directory / "weights", files.inventory, complete, directory / "vectors"
    complete_wsd_directory(*inputs, {"setting": "A"}, record, directory / "model")
    return predictions


def compute_accuracies(predictions, dataset="examples"):
    return predictions[predictions["dataset"] == dataset].groupby("model")["correct"].mean().to_dict()
