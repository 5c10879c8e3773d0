"""Reads a wordnet in WN-LMF as a dictionary: a synset is a sense, and a hypernym is its parent."""

import re
from collections import defaultdict
from pathlib import Path

from gogi.config.model import DictionaryConfig
from gogi.dictionary.builder import DictionaryBuilder, format_definition
from gogi.dictionary.hierarchy import break_cycles
from gogi.dictionary.model import Conventions, Dictionary, Edge, Sense, SenseSource
from gogi.dictionary.plain_text import convert_cell_text, format_source_text
from gogi.dictionary.readers.lmf_elements import (
    CELL_TYPE,
    HEADWORD_TYPE,
    ORIGINAL_ID_TYPE,
    PLACEHOLDERS_TYPE,
    VERBATIM_TYPE,
    Member,
    WordnetElements,
    get_sense_id,
    has_language,
    iterate_hypernyms,
    list_synsets,
)
from gogi.io.xml_files import Node, count_unread_elements, read_xml

READING_SCRIPT = "Hira"
_VARIANT_LANGUAGES = ("ja", "ko", "zh")  # in other languages a <Form> is an inflection, and not a spelling
_SENSE_KEY = re.compile(r".+%\d:\d\d:\d\d:.*:\d*")
# Open English WordNet writes the key seal%1:05:00:: as the id oewn-seal__1.05.00..
_KEY_IN_ID = re.compile(r"__(\d)\.(\d\d)\.(\d\d)\.(.*)\.(\d*)$")
_HEAD_WORD_ESCAPES = {"-sp-": "_", "-ap-": "'"}


def read_wn_lmf(path: Path, options: DictionaryConfig) -> Dictionary:
    """Return the synsets of the lexicons in `path` whose language is `options.language`.

    Raises:
        GogiError: the file is not valid WN-LMF, a synset id is repeated, or no lexicon has the language.
    """
    return convert_wordnet(WordnetElements(read_xml(path, options.language)[0], options.language), options.language)


def convert_wordnet(elements: WordnetElements, language: str) -> Dictionary:
    """A synset without a hypernym borrows those of the other lexicons, through the interlingual index."""
    builder = DictionaryBuilder()
    has_placeholders = any(lexicon.get("dc:type") == PLACEHOLDERS_TYPE for lexicon in elements.lexicons)
    conventions = Conventions(language, has_placeholders, has_placeholders)
    members = elements.list_members()
    synsets = [(synset, _sort_members(synset, members.pop(synset.attrib["id"], []))) for synset in elements.synsets]
    for synset, synset_members in _sort_by_sense_number(synsets):
        builder.add_sense(_build_sense(elements, synset, synset_members, conventions), synset.location)
    _add_edges(builder, elements)
    other_lexicons = [lexicon for lexicon in elements.all_lexicons if lexicon not in elements.lexicons]
    for node in (*other_lexicons, *(member.sense for group in members.values() for member in group)):
        node.mark_subtree_read()
    builder.excluded_counts["synsets of lexicons in other languages"] += len(list_synsets(other_lexicons))
    builder.excluded_counts["senses whose synset is not in the file"] += sum(map(len, members.values()))
    builder.excluded_counts.update(count_unread_elements(elements.root))
    return builder.build_dictionary(elements.root.document.path, "`wn-lmf` has a <Lexicon> with <Synset> elements")


def _add_edges(builder: DictionaryBuilder, elements: WordnetElements) -> None:
    sense_ids = {synset.attrib["id"]: get_sense_id(synset) for synset in elements.synsets}
    pairs: dict[tuple[str, str], None] = {}
    for relation, child, parent in iterate_hypernyms(elements.lexicons):
        relation.is_read = True
        pairs[child, parent] = None
    stated_pairs = [(child, parent) for child, parent in pairs if child in sense_ids and parent in sense_ids]
    borrowed_pairs = elements.borrow_hypernyms(sense_ids.keys() - {child for child, _ in stated_pairs})
    edges = [Edge(sense_ids[child], sense_ids[parent]) for child, parent in (*stated_pairs, *borrowed_pairs)]
    for edge in (acyclic_edges := break_cycles(edges)):
        builder.add_edge(*edge, (elements.root.document.path, None))
    builder.excluded_counts["hypernym relations to a synset that is not in the file"] += len(pairs) - len(stated_pairs)
    builder.excluded_counts["hypernym relations that close a cycle"] += len(edges) - len(acyclic_edges)


def _sort_members(synset: Node, members: list[Member]) -> list[Member]:
    """The attribute `members` lists the ids of senses, or in some wordnets those of entries."""
    ranks = {member_id: rank for rank, member_id in enumerate(synset.get("members", "").split())}

    def get_rank(member: Member) -> int:
        return ranks.get(member.sense.get("id", ""), ranks.get(member.entry.get("id", ""), len(ranks)))

    return sorted((member for member in members if member.entry.list_children("Lemma")), key=get_rank)


def _sort_by_sense_number(synsets: list[tuple[Node, list[Member]]]) -> list[tuple[Node, list[Member]]]:
    """Reorder the synsets that have the same first entry among their own positions, as that entry orders them."""
    positions_by_entry = defaultdict[Node, list[int]](list)
    for position, (_, members) in enumerate(synsets):
        if members:
            positions_by_entry[members[0].entry].append(position)
    result = list(synsets)
    for positions in positions_by_entry.values():
        group = sorted((synsets[position] for position in positions), key=lambda item: item[1][0].number)
        for position, item in zip(positions, group, strict=True):
            result[position] = item
    return result


def _build_sense(elements: WordnetElements, synset: Node, members: list[Member], conventions: Conventions) -> Sense:
    synset.is_read = True
    reading = ""
    member_by_spelling: dict[str, Member] = {}
    for member in members:
        member.sense.is_read = True
        lemma = member.entry.list_children("Lemma")[0]
        lemma.is_read = True
        if member.sense.get("dc:type") != HEADWORD_TYPE:
            member_by_spelling.setdefault(lemma.attrib["writtenForm"], member)
        for form in elements.list_parts(member.entry, "Form"):
            script = form.get("script", "").capitalize()
            if script == READING_SCRIPT and not reading:
                reading = form.attrib["writtenForm"]
                form.is_read = True
            elif conventions.language in _VARIANT_LANGUAGES and script != "Latn" and not form.list_children("Tag"):
                member_by_spelling.setdefault(form.attrib["writtenForm"], member)
                form.is_read = True
    lemmas = members[0].entry.list_children("Lemma") if members else []
    headword = lemmas[0].attrib["writtenForm"] if lemmas else ""
    if synset.get("dc:type") == ORIGINAL_ID_TYPE:
        headword = synset.get("dc:title", headword)
    definition, text = _read_definition(elements, synset, members, conventions.language)
    source = SenseSource(
        text,
        part_of_speech=synset.get("partOfSpeech") or (lemmas[0].get("partOfSpeech", "") if lemmas else ""),
        sense_keys=tuple(map(_read_sense_key, member_by_spelling.values())),
        sense_numbers=tuple(member.number for member in member_by_spelling.values()),
    )
    return Sense(get_sense_id(synset), headword, reading, tuple(member_by_spelling), definition, conventions, source)


def _read_definition(elements: WordnetElements, synset: Node, members: list[Member], language: str) -> tuple[str, str]:
    """Return the definition and the examples of `synset` in the notation, and as the source's text."""
    definitions = elements.list_parts(synset, "Definition")
    definitions = [node for node in definitions if has_language(node, language)] or definitions
    owners = (synset, *(member.sense for member in members))
    examples = [node for owner in owners for node in elements.list_parts(owner, "Example") if node.text]
    examples = [node for node in examples if has_language(node, language)]
    for node in (*definitions, *examples):
        node.is_read = True
    texts = [" ".join((node.text or "").split()) for node in definitions]
    quotations = [(" ".join((node.text or "").split()).strip('"'), node.get("dc:source", "")) for node in examples]
    if not definitions or (text_type := definitions[0].get("dc:type")) not in (CELL_TYPE, VERBATIM_TYPE):
        return format_definition(language, texts, quotations), format_source_text(language, texts, quotations)
    text = definitions[0].text or ""
    definition = convert_cell_text(text, language) if text_type == CELL_TYPE else text
    if not quotations:
        return definition, text
    return format_definition(language, [definition], quotations), format_source_text(language, [text], quotations)


def _read_sense_key(member: Member) -> str:
    """Return WordNet's key of the sense, or nothing if the file does not tell it."""
    if _SENSE_KEY.fullmatch(identifier := member.sense.get("dc:identifier", "")):
        return identifier
    if not (match := _KEY_IN_ID.search(member.sense.attrib["id"])):
        return ""
    lemma = member.entry.list_children("Lemma")[0].attrib["writtenForm"].lower().replace(" ", "_")
    fields = ":".join(match.groups())
    for escape, character in _HEAD_WORD_ESCAPES.items():
        fields = fields.replace(escape, character)
    return f"{lemma}%{fields}"
