"""Applies corrections to the elements of a TEI document. No sense leaves the entry that gives it its headword."""

import re
from collections import defaultdict
from itertools import count
from pathlib import Path
from xml.sax.saxutils import escape

from gogi.config.model import DictionaryConfig
from gogi.dictionary.hierarchy import Hierarchy
from gogi.dictionary.readers.tei import ENTRY_TAGS, REPLACES_NESTING, Link, TeiReader
from gogi.dictionary.readers.tei_text import list_children, list_meaning_elements
from gogi.io.xml_editor import XmlEditor, format_element, get_markup
from gogi.io.xml_files import Node, read_xml
from gogi.review.corrections import Corrections

_LABEL_TAGS = ("usg", "gramGrp", "pos", "gram", "lbl", "num")  # these describe only the sense that has them
_POINTER_ATTRIBUTES = ("target", "sameAs", "corresp")


class TeiSource:
    def __init__(self, path: Path, config: DictionaryConfig) -> None:
        self._root, self._source = read_xml(path, config.language)
        self._reader = TeiReader(self._root, config.language)
        self.dictionary = self._reader.dictionary
        self.notices: list[str] = []
        self._senses = {sense.sense_id: sense for sense in self.dictionary.senses}
        self._xml_ids = {node.get("xml:id") for node in self._root.list_descendants()}
        self._editor = XmlEditor()
        self._outer_ids = {sense_id: position.outer_id for sense_id, position in self._reader.elements.items()}

    def build_copy(self, corrections: Corrections, directory: Path) -> bytes:
        if corrections.has_changes:
            self._change_hierarchy(corrections)
            self._merge_senses(corrections)
        is_beside_source = directory.resolve() == self._source.path.parent.resolve()
        for include in reversed(self._reader.includes):  # a nested one first, which then changes the one around it
            if not is_beside_source or self._editor.has_edits(include.children[0].document):
                self._editor.replace_node(include, include.children[0])
                self.notices.append(f"the copy has the content of {include.get('href')} in place of its inclusion.")
        if not self._editor.has_edits(self._root.document):
            return self._source.content
        return self._source.encode_text(self._editor.render_document(self._root.document))

    def get_record(self, sense_id: str) -> str:
        return get_markup(self._get_element(sense_id))

    def _get_element(self, sense_id: str) -> Node:
        return self._reader.elements[sense_id].element

    def _change_hierarchy(self, corrections: Corrections) -> None:
        """Nest a sense in a new parent of its own entry. State any other parent by a cross-reference."""
        links_by_child = defaultdict[str, list[Link]](list)
        for link in self._reader.links:
            links_by_child[link.edge.child].append(link)
        source_hierarchy = Hierarchy(self.dictionary.edges)
        for sense_id in self._senses:
            is_merged = sense_id in corrections.original_by_duplicate
            parent_ids = corrections.hierarchy.list_parents(sense_id)
            if not is_merged and set(parent_ids) == set(source_hierarchy.list_parents(sense_id)):
                continue
            element = self._get_element(sense_id)
            sense_links = list_children(element, {"xr"})
            is_nesting_replaced = any(node.get("subtype") == REPLACES_NESTING for node in sense_links)
            stated_ids = set()
            for link in links_by_child[sense_id]:
                # The links of a merged sense are not read, so only its child's own link can state an edge.
                is_retained = corrections.resolve_id(link.edge.parent) in parent_ids and (
                    link.element in sense_links or link.edge.parent not in corrections.original_by_duplicate
                )
                if is_retained and not is_nesting_replaced:
                    stated_ids.add(corrections.resolve_id(link.edge.parent))
                else:
                    self._remove_link(link)
            if is_merged:
                continue
            for node in sense_links if is_nesting_replaced else ():
                if node.get("subtype") == REPLACES_NESTING:
                    self._editor.remove_node(node)
            new_ids = [parent_id for parent_id in parent_ids if parent_id not in stated_ids]
            outer_id = corrections.resolve_id(self._reader.resolve_id(self._outer_ids[sense_id]))
            needs_replacement = outer_id not in ("", sense_id, *parent_ids)
            if needs_replacement and (host_id := self._find_host(sense_id, new_ids)):
                self._editor.remove_node(element)
                self._editor.insert_child(self._get_element(host_id), element, tuple(ENTRY_TAGS), rank=1)
                self._outer_ids[sense_id] = outer_id = host_id
                needs_replacement = False
            new_ids = [parent_id for parent_id in new_ids if parent_id != outer_id]
            if new_ids or needs_replacement:
                self._add_link(element, new_ids, needs_replacement)

    def _find_host(self, sense_id: str, parent_ids: list[str]) -> str | None:
        """Return the first of `parent_ids` whose element can contain that of `sense_id`."""
        position = self._reader.elements[sense_id]
        for parent_id in parent_ids:
            outer_id = parent_id
            while outer_id not in ("", sense_id):
                outer_id = self._outer_ids[outer_id]
            host = self._reader.elements[parent_id]
            if not outer_id and host.entry is position.entry and host.element.document is position.element.document:
                return parent_id
        return None

    def _add_link(self, element: Node, parent_ids: list[str], replaces_nesting: bool) -> None:
        references = "".join(
            format_element(
                element,
                "ref",
                {"type": "sense", "target": self._format_pointer(parent_id)},
                escape(self._senses[parent_id].headword),
            )
            for parent_id in parent_ids
        )
        attributes = {"type": "hypernymy"} | ({"subtype": REPLACES_NESTING} if replaces_nesting else {})
        markup = format_element(element, "xr", attributes, references)
        self._editor.insert_child(element, markup, ("sense", *ENTRY_TAGS))

    def _remove_link(self, link: Link) -> None:
        """Remove one target, and with the last one its pointer and its <xr>."""
        targets = (self._editor.get_attribute(link.pointer, "target") or "").split()
        remaining = " ".join(target for target in targets if target != link.target)
        self._editor.set_attribute(link.pointer, "target", remaining)
        if not remaining:
            has_targets = any(self._editor.get_attribute(node, "target") for node in link.element.list_descendants())
            self._editor.remove_node(link.pointer if has_targets else link.element)

    def _merge_senses(self, corrections: Corrections) -> None:
        """Remove a duplicate that is a leaf of its original's entry. Make any other an alias of its original."""
        outer_ids = set(self._outer_ids.values())
        links = {link.element for link in self._reader.links}
        new_pointers = {}
        for duplicate_id in corrections.original_by_duplicate:
            original_id = corrections.resolve_id(duplicate_id)
            duplicate, original = self._reader.elements[duplicate_id], self._reader.elements[original_id]
            element = duplicate.element
            meanings = list_meaning_elements(element)
            has_inner_senses = duplicate_id in outer_ids or list_children(element, {"sense", *ENTRY_TAGS})
            for node in meanings:
                self._editor.remove_node(node)
            if duplicate.entry is not original.entry or element is duplicate.entry or has_inner_senses:
                self._editor.set_attribute(element, "sameAs", self._format_pointer(original_id))
                continue
            self._editor.remove_node(element)
            if xml_id := element.get("xml:id"):
                new_pointers[xml_id] = original_id
            known_markup = set(map(get_markup, original.element.children))
            for child in element.children:
                if not (child in meanings or child in links or child.tag in _LABEL_TAGS) and (
                    get_markup(child) not in known_markup
                ):
                    self._editor.insert_child(original.element, child, ("sense", *ENTRY_TAGS))
        for node in self._root.list_descendants() if new_pointers else ():
            for name in _POINTER_ATTRIBUTES:
                pointers = (self._editor.get_attribute(node, name) or "").split()
                ids = [new_pointers.get(pointer.rpartition("#")[2]) for pointer in pointers]
                if any(ids):
                    pairs = zip(pointers, ids, strict=True)
                    self._editor.set_attribute(
                        node, name, " ".join(self._format_pointer(key) if key else pointer for pointer, key in pairs)
                    )

    def _format_pointer(self, sense_id: str) -> str:
        """Return the pointer to `sense_id`, whose element gets an `xml:id` if it has none."""
        element = self._get_element(sense_id)
        if not (xml_id := self._editor.get_attribute(element, "xml:id")):
            stem = re.sub(r"^(?![^\W\d])", "s", re.sub(r"[^\w.-]", ".", sense_id))
            candidates = (f"{stem}-{number}" if number else stem for number in count())
            xml_id = next(key for key in candidates if key not in self._xml_ids and key not in self._senses)
            self._xml_ids.add(xml_id)
            self._editor.set_attribute(element, "xml:id", xml_id)
        return f"#{xml_id}"
