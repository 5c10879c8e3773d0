"""Reads sense-annotated corpora as instances: a .data.xml file with its keys, or SemCor."""

import logging
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from xml.etree.ElementTree import ParseError, fromstring

from gogi import progress
from gogi.cache.downloads.nltk_data import find_corpus
from gogi.dictionary.inventory import SenseInventory
from gogi.errors import GogiError
from gogi.io.wsd_files import Target, get_key_path, iterate_targets, read_gold_keys
from gogi.models.wsd.instances import Instance, build_instance, write_instances

LabeledTarget = tuple[Target, list[str]]  # with its gold sense keys
_ADJECTIVE_MARKER = re.compile(r"\(\w+\)")
logger = logging.getLogger(__name__)


def read_labeled_targets(path: Path, language: str) -> Iterator[LabeledTarget]:
    """Raises GogiError unless the .data.xml file `path` and its key file are valid, and have the same instance ids."""
    key_path, line_by_id = get_key_path(path), dict[str, int]()
    keys = read_gold_keys(key_path, language)
    for target in iterate_targets(path, language):
        if target.instance_id in line_by_id:
            message = f"the id {target.instance_id} is also on line {line_by_id[target.instance_id]}. Make it unique."
            raise GogiError(message, path, target.line)
        if target.instance_id not in keys:
            raise GogiError(f"{target.instance_id} has no line in {key_path.name}. Add one.", path, target.line)
        line_by_id[target.instance_id] = target.line
        yield target, keys.pop(target.instance_id)[1]
    for instance_id, (line, _) in keys.items():
        raise GogiError(f"{path.name} has no instance {instance_id}. Correct or remove this line.", key_path, line)


def read_semcor(nltk_directory: Path) -> Iterator[LabeledTarget]:
    """Yield SemCor's annotations, other than proper names, which have the sense of `person`, `group` or `location`."""
    corpus = find_corpus(nltk_directory, "semcor")
    files = [file for part in ("brown1", "brown2", "brownv") for file in (corpus / part / "tagfiles").iterdir()]
    for file in sorted(files, key=lambda file: file.name):
        try:
            sentences = fromstring(file.read_bytes()).iter("s")
        except ParseError:
            raise GogiError("this is not one of SemCor's XML files. Download the corpus again.", file) from None
        for sentence_index, sentence in enumerate(sentences):
            words = [(element.text or "").replace("_", " ") for element in sentence]
            text, start = " ".join(words), 0
            for index, (element, word) in enumerate(zip(sentence, words, strict=True)):
                lemma, senses = element.get("lemma"), _ADJECTIVE_MARKER.sub("", element.get("lexsn", ""))
                if lemma and senses and "pn" not in element.attrib:
                    instance_id = f"{file.name.removesuffix('.xml')}.s{sentence_index}.t{index}"
                    target = Target(instance_id, lemma, "nvars"[int(senses[0]) - 1], text, start, start + len(word), 0)
                    yield target, [f"{lemma}%{sense}" for sense in senses.split(";")]
                start += len(word) + 1


def write_corpus(path: Path, targets: Iterable[LabeledTarget], inventory: SenseInventory, source: Path | str) -> None:
    """An instance whose lemma or keys the dictionary lacks is retained, so it counts as an error, and is counted.

    Raises:
        GogiError: fewer than half of the instances can be answered, so the corpus is for another dictionary.
    """
    instances, sense_indices = list[Instance](), inventory.sense_index_by_key
    unknown_lemmas, unknown_keys = list[str](), list[str]()
    for target, keys in targets:
        gold = [sense_indices[key] for key in keys if key in sense_indices]
        instances.append(instance := build_instance(target, inventory, gold))
        if not instance.candidates:
            unknown_lemmas.append(f"{target.lemma} in {target.instance_id}")
        elif not set(gold) & set(inventory.entry_senses[instance.candidates].tolist()):
            unknown_keys.append(f"{keys[0]} in {target.instance_id}")
        progress.update("reading instances", len(instances))
    descriptions = [
        f"{len(items):,} of {len(instances):,} instances have {cause}, such as {items[0]}"
        for items, cause in (
            (unknown_lemmas, "a lemma that the dictionary lacks"),
            (unknown_keys, "a sense key that the dictionary lacks for that lemma"),
        )
        if items
    ]
    if 2 * (len(unknown_lemmas) + len(unknown_keys)) > len(instances):
        fix = "Use the dictionary that the corpus is annotated with. A key is a WordNet 3.0 sense key, or a sense id."
        raise GogiError(f"{'; '.join(descriptions)}. {fix}", source)
    for description in descriptions:  # a user cannot correct SemCor's
        logger.log(logging.WARNING if isinstance(source, Path) else logging.INFO, "%s: %s", source, description)
    counts = {"unknown_lemmas": len(unknown_lemmas), "unknown_keys": len(unknown_keys)}
    write_instances(path, instances, **counts, notes=[f"{description}." for description in descriptions])
