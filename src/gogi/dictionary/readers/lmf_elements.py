"""Indexes the elements of a WN-LMF document, and derives its hierarchy."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from gogi.errors import GogiError
from gogi.io.xml_files import Node

# Values of dc:type in the files that gogi writes.
ORIGINAL_ID_TYPE = "gogi:identifier"  # the synset's dc:identifier is its sense id, and any dc:title its headword
HEADWORD_TYPE = "gogi:headword"  # this sense's lemma is the synset's headword, and not one of its spellings
CELL_TYPE = "gogi:text"  # the definition is read as a table's cell is
VERBATIM_TYPE = "gogi:notation"  # the definition is in gogi's notation already
PLACEHOLDERS_TYPE = "gogi:placeholders"  # in this lexicon's examples, a dash stands for the headword
_REQUIRED_ATTRIBUTES = {
    "Synset": ("id",),
    "SynsetRelation": ("relType", "target"),
    "Sense": ("id", "synset"),
    "Lemma": ("writtenForm",),
    "Form": ("writtenForm",),
}


class Member(NamedTuple):
    entry: Node
    sense: Node
    number: int  # from 1, in the order of `n`, or else of the entry's <Sense> elements


class WordnetElements:
    """The lexicons of `root` in `language`. An extension's additions belong to the base's element with their id.

    Raises:
        GogiError: `root` is not WN-LMF, an element lacks a required attribute, or no lexicon has `language`.
    """

    def __init__(self, root: Node, language: str) -> None:
        _check_document(root)
        self.root = root
        self.all_lexicons = root.list_children("Lexicon", "LexiconExtension")
        self.lexicons = [lexicon for lexicon in self.all_lexicons if has_language(lexicon, language)]
        if self.all_lexicons and not self.lexicons:
            codes = dict.fromkeys(_get_language(lexicon) for lexicon in self.all_lexicons)
            message = f"no lexicon has the language `{language}`. Set `dictionary.language` to one of"
            raise GogiError(f"{message}: {', '.join(codes)}.", root.document.path)
        self.synsets = list_synsets(self.lexicons)
        self._additions = defaultdict[str | None, list[Node]](list)
        for lexicon in self.lexicons:
            for tag in ("ExternalLexicalEntry", "ExternalSense", "ExternalSynset"):
                for node in lexicon.list_descendants(tag):
                    self._additions[node.get("id")].append(node)

    def list_parts(self, node: Node, tag: str) -> list[Node]:
        """Return the children of `node` with `tag`, and then those that extensions add to it."""
        owners = (node, *self._additions.get(node.get("id"), ()))
        return [child for owner in owners for child in owner.list_children(tag)]

    def list_members(self) -> dict[str, list[Member]]:
        """Return the members of each synset id, in document order."""
        members = defaultdict(list)
        for entry in (entry for lexicon in self.lexicons for entry in lexicon.list_children("LexicalEntry")):
            senses = self.list_parts(entry, "Sense")
            positions = sorted(range(len(senses)), key=lambda index: _get_sort_key(senses[index]))
            for number, index in enumerate(positions, 1):
                members[senses[index].attrib["synset"]].append(Member(entry, senses[index], number))
        return members

    def borrow_hypernyms(self, child_ids: set[str]) -> Iterator[tuple[str, str]]:
        """Yield the nearest ancestors that other lexicons give each of `child_ids` through the interlingual index."""
        other_lexicons = [lexicon for lexicon in self.all_lexicons if lexicon not in self.lexicons]
        ids_by_ili = {ili: synset.attrib["id"] for synset in self.synsets if (ili := get_ili(synset))}
        counterparts = {
            synset.attrib["id"]: ids_by_ili[ili]
            for synset in list_synsets(other_lexicons)
            if (ili := get_ili(synset)) in ids_by_ili
        }
        parents = defaultdict[str, list[str]](list)
        for _, child, parent in iterate_hypernyms(other_lexicons):
            parents[child].append(parent)
        for other_id, child_id in counterparts.items():
            ancestors = list(dict.fromkeys(parents[other_id])) if child_id in child_ids else []
            for ancestor in ancestors:  # breadth first, and no further than a synset that this language has
                if ancestor not in counterparts:
                    ancestors += [parent for parent in parents[ancestor] if parent not in ancestors]
                elif counterparts[ancestor] != child_id:
                    yield child_id, counterparts[ancestor]


def list_synsets(lexicons: list[Node]) -> list[Node]:
    return [synset for lexicon in lexicons for synset in lexicon.list_children("Synset")]


def iterate_hypernyms(lexicons: list[Node]) -> Iterator[tuple[Node, str, str]]:
    """Yield each relation of the hierarchy, with the synset ids of its child and its parent. Hypernyms come first."""
    owners = [owner for lexicon in lexicons for owner in lexicon.list_children("Synset", "ExternalSynset")]
    for relation_type, step in (("hypernym", 1), ("hyponym", -1)):
        for owner in owners:
            for relation in owner.children:
                if relation.get("relType") == relation_type:
                    child, parent = (owner.get("id", ""), relation.get("target", ""))[::step]
                    yield relation, child, parent


def get_sense_id(synset: Node) -> str:
    synset_id = synset.attrib["id"]
    return synset.get("dc:identifier", synset_id) if synset.get("dc:type") == ORIGINAL_ID_TYPE else synset_id


def get_ili(synset: Node) -> str:
    """Return the interlingual index of `synset`, or nothing. `in` only proposes a new one."""
    return "" if (ili := synset.get("ili", "")) == "in" else ili


def has_language(element: Node, language: str) -> bool:
    return _get_language(element) in ("", language)


def _get_language(element: Node) -> str:
    return element.get("language", "").lower().partition("-")[0]


def _get_sort_key(sense: Node) -> tuple[bool, int]:
    """A sense with a number comes before those without one."""
    number = int(text) if (text := sense.get("n", "")).isdecimal() else 0
    return number == 0, number


def _check_document(root: Node) -> None:
    if root.tag != "LexicalResource":
        raise GogiError(
            "this file has no <LexicalResource>, so it is not WN-LMF. Check the format.", root.document.path
        )
    for tag, names in _REQUIRED_ATTRIBUTES.items():
        for node in root.list_descendants(tag):
            for name in names:
                if node.get(name) is None:
                    raise GogiError(f"this <{tag}> lacks the required attribute `{name}`. Add it.", *node.location)
