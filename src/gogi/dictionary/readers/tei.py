"""Reads TEI Lex-0, and the dictionary module of the TEI Guidelines. A nested sense is a child of the outer one."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from gogi.config.model import DictionaryConfig
from gogi.dictionary.builder import DictionaryBuilder, format_definition, normalize_id, normalize_whitespace
from gogi.dictionary.hierarchy import break_cycles
from gogi.dictionary.model import Conventions, Dictionary, Edge, Sense
from gogi.dictionary.plain_text import append_examples
from gogi.dictionary.readers.tei_text import (
    build_sense,
    is_translation,
    list_children,
    list_examples,
    list_meaning_elements,
    list_spellings,
    read_headwords,
)
from gogi.errors import GogiError
from gogi.io.xinclude import expand_includes
from gogi.io.xml_files import Node, count_unread_elements, read_xml

ENTRY_TAGS = {"entry", "entryFree", "re", "superEntry", "hom"}
REPLACES_NESTING = "replacesNesting"  # the subtype of a hypernym that a sense has instead of the sense around it
_GROUP_TAGS = {"superEntry", "hom"}  # these only group entries or senses
_PARENT_LINK_TYPES = {"hypernymy", "hypernym", "hyperonymy", "broader"}
_CHILD_LINK_TYPES = {"hyponymy", "hyponym", "narrower"}
_FORMAT_HINT = "`tei` has <entry> elements with a headword in <form><orth> and a <def> or a translation"


class SenseElement(NamedTuple):
    """Where the document states a sense."""

    element: Node  # a <sense>, or an entry
    entry: Node  # the entry whose headword it has
    outer_id: str  # the sense that it is nested in, if any


class Link(NamedTuple):
    """An edge that one target of a cross-reference states."""

    edge: Edge
    element: Node  # the <xr>
    pointer: Node  # the element with the attribute `target`
    target: str


def read_tei(path: Path, options: DictionaryConfig) -> Dictionary:
    """Return the dictionary in the XML file `path`. All entries are read, and punctuated for `options.language`.

    Raises:
        GogiError: the file is malformed, an `xml:id` is repeated, no entry has the language, or there are no senses.
    """
    return TeiReader(read_xml(path, options.language)[0], options.language).dictionary


class TeiReader:
    """Reads the document `root` into `dictionary`, and retains the elements of its senses and edges.

    A sense with `sameAs` and no meaning of its own is an alias: its headword, examples and children are its target's.
    """

    def __init__(self, root: Node, language: str) -> None:
        self.includes = expand_includes(root, language)
        self.elements: dict[str, SenseElement] = {}  # by sense id, with those of the aliases
        self.links: list[Link] = []
        self._builder = DictionaryBuilder()
        self._headword_counts = Counter[str]()
        self._nodes_by_id = {key: node for node in root.list_descendants() if (key := node.get("xml:id"))}
        self._id_by_node: dict[Node, str] = {}
        self._aliases: dict[str, Sense] = {}
        self._link_elements: dict[Node, str] = {}  # the id of the sense that has each
        entries = list(_find_entries(root, "", False))
        _check_language(entries, language, root.document.path)
        for entry, _, _ in entries:
            self._add_entry(entry, Sense("", "", "", (), "", Conventions(language)))
        self._merge_aliases()
        self._add_edges(root)
        for header in root.list_descendants("teiHeader"):
            header.mark_subtree_read()
        self._builder.excluded_counts.update(count_unread_elements(root))
        self.dictionary = self._builder.build_dictionary(root.document.path, _FORMAT_HINT)

    def resolve_id(self, sense_id: str) -> str:
        """Return the sense of which `sense_id` is an alias, or `sense_id` itself, or nothing for a broken chain."""
        visited = set()
        while sense_id in self._aliases and sense_id not in visited:
            visited.add(sense_id)
            sense_id = self._find_target(self.elements[sense_id].element.get("sameAs", ""))
        return "" if sense_id in visited else sense_id

    def get_nesting_parent(self, sense_id: str) -> str:
        """Return the parent that the position of `sense_id` gives it, or nothing."""
        element, _, outer_id = self.elements[sense_id]
        is_replaced = any(node.get("subtype") == REPLACES_NESTING for node in list_children(element, {"xr"}))
        parent_id = "" if is_replaced else self.resolve_id(outer_id)
        return "" if parent_id == sense_id else parent_id

    def _add_entry(self, entry: Node, outer: Sense) -> None:
        """Add the senses of `entry`, and its nested entries. One without a headword has that of `outer`."""
        base = read_headwords(entry, outer)
        senses = [sense for sense in list_children(entry, {"sense"}) if self._has_meaning(sense)]
        has_own_text = bool(list_meaning_elements(entry)) or self._is_alias(entry)
        subentries = list(_iterate_subentries(entry))
        if not base.headword and (senses or has_own_text):
            self._exclude_element(entry, "entries with no headword")
        elif senses or has_own_text:
            self._headword_counts[base.headword] += 1
            base = base._replace(sense_id=f"{base.headword}:{self._headword_counts[base.headword]}")
            if len(senses) == 1 and not has_own_text:  # the entry adds only its labels and its links
                self._exclude_empty_senses(entry)
                self._add_sense(SenseElement(senses[0], entry, ""), base, is_only_sense=True)
            else:
                self._add_sense(SenseElement(entry, entry, ""), base)
        elif not any(not list_spellings(subentry) or entry.tag in _GROUP_TAGS for subentry in subentries):
            self._exclude_element(entry, "entries with no definition or translation")
        for subentry in subentries:
            self._add_entry(subentry, base)

    def _add_sense(self, position: SenseElement, base: Sense, is_only_sense: bool = False) -> None:
        """`base.sense_id` is the id of a sense that has no `xml:id`."""
        element, entry, _ = position
        sense_id = normalize_id(element.get("xml:id", "")) or base.sense_id
        owners = [entry, element] if is_only_sense else [element]
        links = [node for owner in owners for node in list_children(owner, {"xr"}) if self._is_link(node)]
        sense = build_sense(element, base._replace(sense_id=sense_id), entry if is_only_sense else None, links)
        if self._is_alias(element):
            self._aliases[sense_id] = sense
        else:
            self._builder.add_sense(sense, element.location)
            self._link_elements |= dict.fromkeys(links, sense_id)
        self.elements[sense_id] = position
        self._id_by_node |= dict.fromkeys(owners, sense_id)
        element.is_read = True
        if any((text or "").strip(" \t\n,;.:、。") for text in (element.text, *(child.tail for child in element))):
            self._builder.excluded_counts["senses with text outside their elements"] += 1
        self._exclude_empty_senses(element)
        for number, child in enumerate(list_children(element, {"sense"}), 1):
            if self._has_meaning(child):
                self._add_sense(SenseElement(child, entry, sense_id), base._replace(sense_id=f"{sense_id}.{number}"))

    def _merge_aliases(self) -> None:
        for alias in self._aliases.values():
            element = self.elements[alias.sense_id].element
            if not (sense := self._builder.senses.get(self.resolve_id(alias.sense_id))):
                self._exclude_element(element, "senses whose `sameAs` names no sense")
                continue
            language = sense.conventions.language
            examples = format_definition(language, [], list_examples(element, alias.headword))
            self._builder.senses[sense.sense_id] = sense._replace(
                spellings=tuple(dict.fromkeys([*sense.spellings, *map(normalize_whitespace, alias.spellings)])),
                definition=append_examples(sense.definition, normalize_whitespace(examples), language),
            )

    def _add_edges(self, root: Node) -> None:
        for node, sense_id in self._link_elements.items():
            node.mark_subtree_read()
            for pointer, target in _list_targets(node):
                if other_id := self.resolve_id(self._find_target(target)):
                    is_child = node.get("type", "").lower() in _PARENT_LINK_TYPES
                    edge = Edge(sense_id, other_id) if is_child else Edge(other_id, sense_id)
                    self.links.append(Link(edge, node, pointer, target))
                else:
                    self._builder.excluded_counts["hypernyms and hyponyms that name no sense"] += 1
        edges = [Edge(sense_id, self.get_nesting_parent(sense_id)) for sense_id in self._builder.senses]
        edges = [edge for edge in edges if edge.parent] + [link.edge for link in self.links]
        for edge in (acyclic_edges := break_cycles(edges)):
            self._builder.add_edge(*edge, (root.document.path, None))
        self._builder.excluded_counts["hypernyms that close a cycle"] += len(edges) - len(acyclic_edges)

    def _find_target(self, target: str) -> str:
        node = self._get_node(target)
        return "" if node is None else self._id_by_node.get(node, "")

    def _get_node(self, target: str) -> Node | None:
        """`target` is #id, perhaps after the name of an included file."""
        return self._nodes_by_id.get(target.rpartition("#")[2])

    def _is_link(self, node: Node) -> bool:
        if node.get("type", "").lower() not in _PARENT_LINK_TYPES | _CHILD_LINK_TYPES:
            return False
        targets = [self._get_node(target) for _, target in _list_targets(node)]
        return node.get("subtype") == REPLACES_NESTING or any(target is not None for target in targets)

    def _is_alias(self, element: Node) -> bool:
        return self._get_node(element.get("sameAs", "")) is not None and not list_meaning_elements(element)

    def _has_meaning(self, sense: Node) -> bool:
        has_own_meaning = bool(list_meaning_elements(sense)) or self._is_alias(sense)
        return has_own_meaning or any(map(self._has_meaning, list_children(sense, {"sense"})))

    def _exclude_empty_senses(self, element: Node) -> None:
        for sense in list_children(element, {"sense"}):
            if not self._has_meaning(sense):
                self._exclude_element(sense, "senses with no definition or translation")

    def _exclude_element(self, element: Node, description: str) -> None:
        element.mark_subtree_read()
        self._builder.add_excluded_item(description, element.location, " ".join(" ".join(element.itertext()).split()))


def _list_targets(link: Node) -> list[tuple[Node, str]]:
    return [(node, target) for node in link.list_descendants() for target in node.get("target", "").split()]


def _find_entries(element: Node, language: str, is_text_language: bool) -> Iterator[tuple[Node, str, bool]]:
    """Yield the outermost entries, each with its language, and whether only <text> or <body> declares that."""
    if element.tag != "TEI" and (code := element.get("xml:lang")) is not None:  # the root's is often the header's
        language = code.lower().partition("-")[0]
        is_text_language = element.tag in ("text", "body")
    if element.tag in ENTRY_TAGS:
        yield element, language, is_text_language
    else:
        for child in element.children:
            yield from _find_entries(child, language, is_text_language)


def _check_language(entries: list[tuple[Node, str, bool]], language: str, path: Path) -> None:
    """In a bilingual dictionary, <text> and <body> often declare the language of the translations."""
    for entry, code, is_text_language in entries:
        if code in (language, "") or (is_text_language and any(map(is_translation, entry.list_descendants()))):
            return
    if codes := dict.fromkeys(code for _, code, _ in entries):
        message = f"no entry has the language `{language}`. Set `dictionary.language` to one of"
        raise GogiError(f"{message}: {', '.join(codes)}.", path)


def _iterate_subentries(element: Node) -> Iterator[Node]:
    for child in list_children(element, {"sense", *ENTRY_TAGS}):
        yield from _iterate_subentries(child) if child.tag == "sense" else [child]
