"""How a run's data and hyperparameters differ from those of Ishii and Sasaki."""

from operator import attrgetter

from gogi.config.model import Config
from gogi.report.blocks import Block, BulletList, Section, Table
from gogi.report.hierarchy.published import HYPERPARAMETERS


def build_differences_section(config: Config) -> Section:
    """Return the section that lists each difference between `config` and the paper."""
    blocks: list[Block] = [BulletList("The data", list_data_differences(config))]
    if changes := list_changed_hyperparameters(config):
        rows = [[key, str(actual).lower(), str(published).lower()] for key, actual, published in changes]
        title, caption = f"{len(rows)} hyperparameters differ", "Where the paper gives no value, it uses that of EWISE."
        blocks.append(Table("hyperparameters", title, caption, ["Key", "This run", "Paper"], rows, is_collapsed=True))
    return Section("differences", "Where this run differs from Ishii and Sasaki", blocks)


def list_changed_hyperparameters(config: Config) -> list[tuple[str, object, object]]:
    """Return (key, value in `config`, published value) for each hyperparameter whose two values differ."""
    changes = []
    for key, published in HYPERPARAMETERS.items():
        if (actual := attrgetter(key)(config)) != published:
            changes.append((key, actual, published))
    return changes


def describe_dictionary_difference(config: Config) -> str:
    """Return sentences that compare the dictionary in `config` with the paper's."""
    if config.dictionary.format == "wordnet":
        return (
            "The dictionary is WordNet, not Iwanami. Its hierarchy links different words, "
            "where the paper's links the senses of one word."
        )
    if config.dictionary.format.startswith("iwanami"):
        return (
            "The paper reads the whole fifth edition of the Iwanami dictionary; another edition, an excerpt or the "
            "invented sample gives different figures."
        )
    return "The dictionary is not Iwanami, which the paper reads."


def list_data_differences(config: Config) -> list[str]:
    """Return descriptions of how the dictionary, corpus, tokenizer and split in `config` differ from the paper's."""
    corpus = (
        "The paper pretrains on the Japanese Wikipedia dump of 2021-10-10; another dump or corpus gives other vectors."
        if config.corpus.path or config.vectors.pretrained
        else "The word vectors come from gogi's small default corpus, not from the Wikipedia dump of 2021-10-10."
    )
    tokenizer = (
        f"MeCab uses the dictionary {config.tokenizer.dicdir.name}; the paper names no version of its NEologd."
        if config.tokenizer.dicdir
        else f"The tokenizer is {config.tokenizer.name} with no NEologd; the paper uses MeCab with NEologd."
    )
    split = "The paper does not list its split of the triples, so the test queries differ."
    return [describe_dictionary_difference(config), corpus, tokenizer, split]
