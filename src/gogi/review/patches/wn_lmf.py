"""Applies corrections to the elements of a WN-LMF document."""

from collections import defaultdict
from pathlib import Path

from gogi.config.model import DictionaryConfig
from gogi.dictionary.readers.lmf_elements import WordnetElements, get_ili, get_sense_id, iterate_hypernyms
from gogi.dictionary.readers.wn_lmf import convert_wordnet
from gogi.io.xml_editor import Part, XmlEditor, format_element, get_markup
from gogi.io.xml_files import Node, read_xml
from gogi.review.corrections import Corrections

# The order of the children of a <Synset> and of a <Sense> in the DTD.
_CHILD_ORDER = ("Definition", "ILIDefinition", "SynsetRelation", "SenseRelation", "Example", "Count")
_UNMERGED_ATTRIBUTES = ("id", "ili", "members", "synset", "n", "dc:identifier", "dc:type", "dc:title")
_REFERENCE_ATTRIBUTES = ("synset", "target", "sourceSense", "senses", "members")


class WordnetSource:
    def __init__(self, path: Path, config: DictionaryConfig) -> None:
        root, self._source = read_xml(path, config.language)
        self._elements = WordnetElements(root, config.language)
        self.dictionary = convert_wordnet(self._elements, config.language)
        self.notices: list[str] = []
        self._synsets = {get_sense_id(synset): synset for synset in self._elements.synsets}
        self._members = self._elements.list_members()
        self._editor = XmlEditor()
        self._new_ids: dict[str, str] = {}  # for each removed synset or sense

    def build_copy(self, corrections: Corrections, directory: Path) -> bytes:
        if not corrections.has_changes:
            return self._source.content
        merges = [
            (self._synsets[duplicate_id], self._synsets[corrections.resolve_id(duplicate_id)])
            for duplicate_id in corrections.original_by_duplicate
        ]
        self._new_ids = {duplicate.attrib["id"]: original.attrib["id"] for duplicate, original in merges}
        sense_merges = self._list_sense_merges()
        self._new_ids |= {duplicate.attrib["id"]: original.attrib["id"] for duplicate, original in sense_merges}
        removed_relations = self._change_hierarchy(corrections)
        for duplicate, original in merges:
            self._merge_synset_attributes(duplicate, original)
        dropped_ilis = [
            ili
            for duplicate, original in merges
            if (ili := get_ili(duplicate)) and ili != self._editor.get_attribute(original, "ili")
        ]
        if dropped_ilis:
            self.notices.append(
                f"a synset has one ILI, so those of {len(dropped_ilis):,} merged synsets, such as {dropped_ilis[0]}, "
                "are only in the change log."
            )
        self._merge_elements([*merges, *sense_merges], removed_relations)
        self._replace_references()
        return self._source.encode_text(self._editor.render_document(self._elements.root.document))

    def get_record(self, sense_id: str) -> str:
        synset = self._synsets[sense_id]
        return "\n".join(map(get_markup, [synset, *(member.sense for member in self._members[synset.attrib["id"]])]))

    def _resolve_id(self, element_id: str) -> str:
        return self._new_ids.get(element_id, element_id)

    def _list_sense_merges(self) -> list[tuple[Node, Node]]:
        """An entry that is in both synsets of a merge retains one sense."""
        retained: dict[tuple[Node, str], Node] = {}
        merges = []
        for synset_id in dict.fromkeys([*self._new_ids.values(), *self._new_ids]):
            for entry, sense, _ in self._members[synset_id]:
                if (original := retained.setdefault((entry, self._resolve_id(synset_id)), sense)) is not sense:
                    merges.append((sense, original))
        return merges

    def _change_hierarchy(self, corrections: Corrections) -> set[Node]:
        """Add the new edges in the directions that the file uses, and remove and return the obsolete relations."""
        synset_by_id = {synset.attrib["id"]: synset for synset in self._synsets.values()}
        source_pairs, final_pairs = (
            [(self._synsets[edge.child].attrib["id"], self._synsets[edge.parent].attrib["id"]) for edge in edges]
            for edges in (self.dictionary.edges, corrections.hierarchy.list_edges())
        )
        source_set, final_set = set(source_pairs), set(final_pairs)
        stated_pairs = set()
        relation_types = set()
        removed_relations = set()
        for relation, child, parent in iterate_hypernyms(self._elements.lexicons):
            relation_types.add(relation.attrib["relType"])
            pair = self._resolve_id(child), self._resolve_id(parent)
            if pair in final_set or (child, parent) not in source_set:
                stated_pairs.add(pair)
            else:
                removed_relations.add(relation)
                self._editor.remove_node(relation)
        # One hypernym of its own stops a synset from borrowing any, so a changed synset states them all.
        changed_ids = {child for child, _ in source_set ^ final_set}
        for child, parent in final_pairs:
            if child in changed_ids and (child, parent) not in stated_pairs:
                for relation_type, owner_id, target in (("hypernym", child, parent), ("hyponym", parent, child)):
                    if relation_type in (relation_types or {"hypernym"}):
                        owner = synset_by_id[owner_id]
                        markup = format_element(owner, "SynsetRelation", {"relType": relation_type, "target": target})
                        self._insert_child(owner, "SynsetRelation", markup)
        return removed_relations

    def _merge_synset_attributes(self, duplicate: Node, original: Node) -> None:
        ili = self._editor.get_attribute(original, "ili")
        if not ili or (ili == "in" and get_ili(duplicate)):
            self._editor.set_attribute(original, "ili", duplicate.get("ili") or ili)
        if members := self._editor.get_attribute(original, "members"):
            added_members = duplicate.get("members") or " ".join(
                member.sense.attrib["id"] for member in self._members[duplicate.attrib["id"]]
            )
            self._editor.set_attribute(original, "members", f"{members} {added_members}".strip())

    def _merge_elements(self, merges: list[tuple[Node, Node]], removed_relations: set[Node]) -> None:
        """Move what each duplicate has and its original lacks, except the definition that the user compared."""
        duplicates_by_original = defaultdict[Node, list[Node]](list)
        for duplicate, original in merges:
            self._editor.remove_node(duplicate)
            duplicates_by_original[original].append(duplicate)
            for name, value in duplicate.items():
                if name not in _UNMERGED_ATTRIBUTES and not self._editor.get_attribute(original, name):
                    self._editor.set_attribute(original, name, value)
        owners = [
            node for node in self._elements.root.list_descendants() if len(node) or node in duplicates_by_original
        ]
        removed_owners = {duplicate for duplicate, _ in merges}
        for owner in owners:
            is_affected = any(child.get("target") in self._new_ids for child in owner)
            if owner in removed_owners or not (is_affected or owner in duplicates_by_original):
                continue
            children = [child for child in owner.children if child not in removed_relations]
            keys = {self._describe_child(child) for child in children if child.get("target") not in self._new_ids}
            added = [child for duplicate in duplicates_by_original.get(owner, ()) for child in duplicate.children]
            for child in (*children, *(child for child in added if child not in removed_relations)):
                is_added = child in added
                if not (is_added or child.get("target") in self._new_ids):
                    continue
                key = self._describe_child(child)
                is_self_relation = self._resolve_id(child.get("target", "")) == self._resolve_id(owner.attrib["id"])
                is_compared = child.tag == "Definition" and child.is_read and owner.find("Definition") is not None
                if key in keys or is_self_relation or is_compared:
                    self._editor.remove_node(child)
                elif is_added:
                    self._insert_child(owner, child.tag, child)
                keys.add(key)

    def _describe_child(self, node: Node) -> tuple[object, ...]:
        """Return a key that is equal for two children of which an element needs only one."""
        if node.tag == "ILIDefinition":
            return (node.tag,)
        attributes = node.attrib | {"target": self._resolve_id(node.get("target", ""))}
        return node.tag, node.text, frozenset(attributes.items())

    def _insert_child(self, owner: Node, tag: str, part: Part) -> None:
        rank = _CHILD_ORDER.index(tag) if tag in _CHILD_ORDER else len(_CHILD_ORDER)
        self._editor.insert_child(owner, part, _CHILD_ORDER[rank + 1 :], rank)

    def _replace_references(self) -> None:
        for node in self._elements.root.list_descendants() if self._new_ids else ():
            for name in (*_REFERENCE_ATTRIBUTES, *["id"] * node.tag.startswith("External")):
                ids = (self._editor.get_attribute(node, name) or "").split() if name in node.attrib else []
                if any(key in self._new_ids for key in ids) or len(set(ids)) < len(ids):
                    self._editor.set_attribute(node, name, " ".join(dict.fromkeys(map(self._resolve_id, ids))))
