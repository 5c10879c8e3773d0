"""Reads a wordnet in WN-LMF as a dictionary: a synset is a sense, and a hypernym is its parent."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from gogi.config.model import DictionaryConfig
from gogi.dictionary.builder import DictionaryBuilder, format_definition
from gogi.dictionary.hierarchy import break_cycles
from gogi.dictionary.model import Conventions, Dictionary, Edge, Sense
from gogi.errors import GogiError
from gogi.io.lmf import Element, read_lmf

# Values of dc:type in the files that gogi writes.
ORIGINAL_ID_TYPE = "gogi:identifier"  # the synset's dc:identifier is its sense id
VERBATIM_TYPE = "gogi:notation"  # the definition is in gogi's notation already
READING_SCRIPT = "Hira"


def read_wn_lmf(path: Path, options: DictionaryConfig) -> Dictionary:
    """Return the synsets of the lexicons in `path` whose language is `options.language`.

    If they have no hypernyms, they take those of the other lexicons, through the interlingual index (ILI).

    Raises:
        GogiError: the file is not valid WN-LMF, a synset id is repeated, or no lexicon has the language.
    """
    all_lexicons, language, builder = read_lmf(path)["lexicons"], options.language, DictionaryBuilder()
    if not (lexicons := select_lexicons(all_lexicons, language)):
        languages = ", ".join(dict.fromkeys(lexicon["language"] for lexicon in all_lexicons)) or "none"
        message = f"no lexicon has the language `{language}`. Set `dictionary.language` to one of: {languages}."
        raise GogiError(message, path)
    synsets, members = list_synsets(lexicons), _list_members(lexicons)
    sense_ids = {synset["id"]: get_sense_id(synset) for synset in synsets}
    for synset in synsets:
        builder.add_sense(_build_sense(synset, members.pop(synset["id"], []), language), (path, None))
    pairs = list(dict.fromkeys(_iterate_hypernyms(lexicons))) or _borrow_hypernyms(all_lexicons, synsets)
    edges = [
        Edge(sense_ids[child], sense_ids[parent]) for child, parent in pairs if sense_ids.keys() >= {child, parent}
    ]
    for edge in (acyclic_edges := break_cycles(edges)):
        builder.add_edge(*edge, (path, None))
    counts = {
        "synsets of lexicons in other languages": len(list_synsets(all_lexicons)) - len(synsets),
        "senses whose synset is not in the file": sum(map(len, members.values())),
        "hypernym relations to a synset that is not in the file": len(pairs) - len(edges),
        "hypernym relations that close a cycle": len(edges) - len(acyclic_edges),
    }
    builder.excluded_counts.update({reason: count for reason, count in counts.items() if count})
    return builder.build_dictionary(path, "`wn-lmf` has a <Lexicon> with <Synset> elements")


def select_lexicons(lexicons: Iterable[Element], language: str) -> list[Element]:
    return [lexicon for lexicon in lexicons if _has_language(lexicon, language)]


def list_synsets(lexicons: Iterable[Element]) -> list[Element]:
    """An extension's reference to a synset of its base is omitted."""
    return [synset for lexicon in lexicons for synset in lexicon.get("synsets", []) if not synset.get("external")]


def get_sense_id(synset: Element) -> str:
    metadata = synset["meta"] or {}
    return str(metadata.get("identifier", synset["id"]) if metadata.get("type") == ORIGINAL_ID_TYPE else synset["id"])


def _has_language(element: Element, language: str) -> bool:
    return bool(element.get("language", language).lower().partition("-")[0] == language)


def _list_members(lexicons: list[Element]) -> dict[str, list[tuple[Element, Element]]]:
    """Return the (entry, sense) elements of each synset id. An extension's sense may be of an entry of its base."""
    entries = [entry for lexicon in lexicons for entry in lexicon.get("entries", [])]
    entry_by_id, members = {entry["id"]: entry for entry in entries if not entry.get("external")}, defaultdict(list)
    for entry in entries:
        for sense in entry.get("senses", []):
            if not sense.get("external"):
                members[sense["synset"]].append((entry_by_id.get(entry["id"], {}), sense))
    return members


def _build_sense(synset: Element, members: list[tuple[Element, Element]], language: str) -> Sense:
    ranks = {member_id: rank for rank, member_id in enumerate(synset.get("members") or [])}
    members = sorted(members, key=lambda member: ranks.get(member[1]["id"], ranks.get(member[0].get("id"), len(ranks))))
    entries = [entry for entry, _ in members if entry]
    spellings = tuple(dict.fromkeys(entry["lemma"]["writtenForm"] for entry in entries))
    forms = entries[0].get("forms", []) if entries else []
    reading = next((form["writtenForm"] for form in forms if form.get("script") == READING_SCRIPT), "")
    definitions = synset.get("definitions", [])
    definitions = [element for element in definitions if _has_language(element, language)] or definitions
    examples = [
        (example["text"].strip('"'), (example["meta"] or {}).get("source", ""))
        for element in (synset, *(sense for _, sense in members))
        for example in element.get("examples", [])
        if example["text"] and _has_language(example, language)
    ]
    if definitions and (definitions[0]["meta"] or {}).get("type") == VERBATIM_TYPE:
        definition = definitions[0]["text"]
    else:
        definition = format_definition(language, [" ".join(item["text"].split()) for item in definitions], examples)
    return Sense(get_sense_id(synset), "".join(spellings[:1]), reading, spellings, definition, Conventions(language))


def _iterate_hypernyms(lexicons: Iterable[Element]) -> Iterator[tuple[str, str]]:
    """Yield the synset ids of a child and its parent. A file may state the relation in either direction."""
    synsets = [synset for lexicon in lexicons for synset in lexicon.get("synsets", [])]
    relations = [(synset["id"], relation) for synset in synsets for relation in synset.get("relations", [])]
    yield from ((source, item["target"]) for source, item in relations if item["relType"] == "hypernym")
    yield from ((item["target"], source) for source, item in relations if item["relType"] == "hyponym")


def _borrow_hypernyms(all_lexicons: list[Element], synsets: list[Element]) -> list[tuple[str, str]]:
    id_by_ili = {synset["ili"]: synset["id"] for synset in synsets if synset["ili"] not in ("", "in")}
    own_ids = {
        other["id"]: id_by_ili[other["ili"]] for other in list_synsets(all_lexicons) if other["ili"] in id_by_ili
    }
    pairs = (pair for pair in _iterate_hypernyms(all_lexicons) if own_ids.keys() >= set(pair))
    return list(dict.fromkeys((own_ids[child], own_ids[parent]) for child, parent in pairs))
