"""Reads a taxonomy completion benchmark in the layout of SemEval-Verb, with its train/validation/test split."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from gogi.config.model import DictionaryConfig
from gogi.dictionary.builder import DictionaryBuilder, normalize_id, normalize_whitespace, widen_parentheses
from gogi.dictionary.model import Conventions, Dictionary, Link, Sense, SenseSource
from gogi.dictionary.triples import HYPERNYM
from gogi.errors import GogiError
from gogi.io.text_files import read_numbered_lines

_PARTITION_SUFFIXES = {"train": ".terms.train", "valid": ".terms.validation", "test": ".terms.test"}
_FORMAT_HINT = (
    "the directory must hold NAME.terms, NAME.desc, NAME.taxo, NAME.terms.train, NAME.terms.validation and "
    "NAME.terms.test"
)


def read_taxonomy(directory: Path, options: DictionaryConfig) -> Dictionary:
    """Return the benchmark in `directory`, with an edge from each node to its nearest training ancestors.

    An edge is in its child's partition. A validation or test node with no training ancestor is omitted, and counted
    in `Dictionary.left_out`.

    Raises:
        GogiError: a file is missing, a line is malformed, the files disagree, or the edges contain a cycle.
    """
    builder, language = DictionaryBuilder(), options.language
    terms_file, taxonomy_file = _find_file(directory, ".terms"), _find_file(directory, ".taxo")
    lines_by_id = _add_senses(builder, terms_file, _find_file(directory, ".desc"), language)
    for line, parent, child in _read_pairs(taxonomy_file, "parent id<TAB>child id", language):
        for node in (parent, child):
            if node not in lines_by_id:
                raise GogiError(f"{node!r} is not an id in {terms_file.name}. Correct it.", taxonomy_file, line)
        builder.add_edge(child, parent, (taxonomy_file, line))
    taxonomy = builder.build_dictionary(directory, _FORMAT_HINT)
    partitions = _read_partitions(directory, terms_file, lines_by_id)

    parents = defaultdict(list)
    for edge in taxonomy.edges:
        parents[edge.child].append(edge.parent)
    senses = []
    links: list[Link] = []
    for sense in taxonomy.senses:
        partition = partitions[sense.sense_id]
        ancestors = _find_training_ancestors(sense.sense_id, parents, partitions)
        if ancestors or partition == "train":
            senses.append(sense)
            links += [Link(sense.sense_id, ancestor, HYPERNYM, partition) for ancestor in ancestors]
        else:
            location = (terms_file, lines_by_id[sense.sense_id])
            builder.add_excluded_item(f"{partition} nodes with no ancestor in train", location, sense.headword)
    return Dictionary(senses, links, left_out=dict(builder.excluded_counts), unread_items=builder.unread_items)


def _find_file(directory: Path, suffix: str) -> Path:
    matches = sorted(file for file in directory.glob(f"*{suffix}") if not file.name.startswith("."))
    if not matches:
        raise GogiError(f"there is no *{suffix} file. Check `dictionary.path`: {_FORMAT_HINT}.", directory)
    if len(matches) > 1:
        raise GogiError(f"both {matches[0].name} and {matches[1].name} exist. Remove one.", directory)
    return matches[0]


def _read_pairs(file: Path, layout: str, language: str) -> Iterator[tuple[int, str, str]]:
    """Yield the number and the two fields of each line that is not blank."""
    for line, text in read_numbered_lines(file, language=language):
        if text.strip():
            first, _, second = map(normalize_id, text.partition("\t"))
            if not (first and second):
                raise GogiError(f"this line must be {layout}. Correct it.", file, line)
            yield line, first, second


def _add_senses(builder: DictionaryBuilder, terms_file: Path, descriptions_file: Path, language: str) -> dict[str, int]:
    """Add a sense for each node, and return its line in `terms_file` by id."""
    terms = list(_read_pairs(terms_file, "id<TAB>name", language))
    descriptions = list(_read_pairs(descriptions_file, "name<TAB>LEMMA is DEFINITION", language))
    fix = "List the same nodes in both files, in the same order."
    for (term_line, sense_id, name), (line, described_name, description) in zip(terms, descriptions, strict=False):
        if described_name != name:
            message = f"expected {name!r}, as on line {term_line} of {terms_file.name}, but found {described_name!r}."
            raise GogiError(f"{message} {fix}", descriptions_file, line)
        # A name is LEMMA||ID. A description has the lemma with either underscores or spaces.
        lemma = normalize_whitespace(name.partition("||")[0].replace("_", " "))
        prefix, description = f"{lemma} is ", normalize_whitespace(description)
        if not description.replace("_", " ").startswith(prefix):
            message = f"the description must be {prefix!r} and then a definition. Correct it."
            raise GogiError(message, descriptions_file, line)
        source = SenseSource(description[len(prefix) :])
        sense = Sense(sense_id, lemma, "", (lemma,), widen_parentheses(source.text), Conventions(language), source)
        builder.add_sense(sense, (terms_file, term_line))
    if len(terms) != len(descriptions):
        file, rows = (terms_file, terms) if len(terms) > len(descriptions) else (descriptions_file, descriptions)
        message = f"{terms_file.name} has {len(terms):,} nodes, but {descriptions_file.name} has {len(descriptions):,}."
        raise GogiError(f"{message} {fix}", file, rows[len(builder.senses)][0])
    return {sense_id: line for line, sense_id, _ in terms}


def _read_partitions(directory: Path, terms_file: Path, lines_by_id: Mapping[str, int]) -> dict[str, str]:
    """Return each node's partition. An index that is repeated within one file counts once."""
    ids_by_index = {line - 1: sense_id for sense_id, line in lines_by_id.items()}
    partitions: dict[str, str] = {}
    for partition, suffix in _PARTITION_SUFFIXES.items():
        file = _find_file(directory, suffix)
        for line, text in read_numbered_lines(file):
            if not (text := text.strip()):
                continue
            if not (text.isdecimal() and (sense_id := ids_by_index.get(int(text)))):
                message = f"{text[:40]!r} is not the zero-based line index of a node in {terms_file.name}."
                raise GogiError(f"{message} Use an integer from 0 to {max(ids_by_index)}.", file, line)
            if (previous := partitions.setdefault(sense_id, partition)) != partition:
                message = f"index {text} is also in the *{_PARTITION_SUFFIXES[previous]} file. Remove it from one."
                raise GogiError(message, file, line)
    for sense_id, line in lines_by_id.items():
        if sense_id not in partitions:
            message = f"this node is in no partition. Add its index, {line - 1}, to one of the *.terms.* files."
            raise GogiError(message, terms_file, line)
    return partitions


def _find_training_ancestors(node: str, parents: Mapping[str, list[str]], partitions: Mapping[str, str]) -> list[str]:
    """Return the first training node on each upward path from `node`."""
    visited, pending = set[str](), [node]
    while pending:
        unvisited = set(parents.get(pending.pop(), ())) - visited
        visited |= unvisited
        pending += [ancestor for ancestor in unvisited if partitions[ancestor] != "train"]
    return sorted(ancestor for ancestor in visited if partitions[ancestor] == "train")
