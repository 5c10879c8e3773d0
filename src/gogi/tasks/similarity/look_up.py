"""Looks up the words of a data set in a lexicon."""

from collections.abc import Iterable

from gogi.dictionary.lexicon import Lexicon
from gogi.errors import GogiError
from gogi.tasks.similarity.pair_files import PairRecord
from gogi.tasks.similarity.pairs import Pair, PairSide
from gogi.text.forms import list_english_forms, list_japanese_forms
from gogi.text.kana_width import narrow_kana


def look_up_word(word: str, lexicon: Lexicon, pos: str = "") -> PairSide:
    """Return the senses of `word` in `lexicon`. `pos` filters them only in WordNet, whose ids end in it."""
    pos = pos if lexicon.has_pos_suffixes else ""

    def get_sense_ids(form: str) -> list[str]:
        sense_ids = (lexicon.sense_ids[sense] for sense in lexicon.sense_indices_by_lemma.get(form, []))
        return [sense_id for sense_id in sense_ids if sense_id.endswith(pos)]

    forms = (
        list_japanese_forms(word)
        if lexicon.language == "ja"
        else list_english_forms(word, get_sense_ids, lexicon.exceptions)
    )
    # A lexicon retains the dictionary's spellings, which may be in half width.
    spellings = (spelling for form in forms for spelling in (form, narrow_kana(form)))
    lemma = next(filter(get_sense_ids, spellings), "")
    return PairSide(word, forms, lemma, get_sense_ids(lemma), pos)


def resolve_pairs(records: Iterable[PairRecord], lexicon: Lexicon) -> list[Pair]:
    """Return `records` with their senses in `lexicon`. Raises GogiError for an unknown sense key."""
    return [
        Pair(
            look_up_word(record.first, lexicon, record.pos),
            _look_up_sense_key(record, lexicon)
            if record.sense_key
            else look_up_word(record.second, lexicon, record.second_pos),
            record.gold,
            record.group,
            record.training,
        )
        for record in records
    ]


def _look_up_sense_key(record: PairRecord, lexicon: Lexicon) -> PairSide:
    sense = lexicon.index_by_sense_key.get(record.sense_key.lower())
    if sense is None:
        raise GogiError(f"WordNet 3.0 has no sense key {record.sense_key!r}. Correct it.", record.file, record.line)
    normalized_word = record.second.replace("_", " ").lower()
    lemma = next((lemma for lemma in lexicon.lemmas[sense] if lemma.lower() == normalized_word), normalized_word)
    return PairSide(record.second, look_up_word(lemma, lexicon).forms, lemma, [lexicon.sense_ids[sense]], given=True)
