"""Detects an edit whose output reveals a sense's position in the hierarchy."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from gogi.cleaning.load_edit import Edit
from gogi.dictionary.model import Sense
from gogi.tasks.leaks.new_senses import depends_on_identity
from gogi.tasks.leaks.relatives import RelativeIndex
from gogi.tasks.leaks.sampling import RateComparison, compare_rates, sample_senses
from gogi.tasks.leaks.terms import extract_added_terms, extract_sense_terms, extract_terms, extract_units
from gogi.text.tfidf import TfIdf

_MIN_GAIN = 0.25
_MIN_COPY_GAIN = 0.02  # lower, because a long copy of a relative's text does not arise by chance
_MIN_COPY_TERMS = 4
_MIN_COPY_OVERLAP = 0.8
_QUERY_BATCH_SIZE = 100

TermsById = Mapping[str, Sequence[str]]


def check_added_text(
    edit: Edit, senses: Sequence[Sense], edited_texts: Mapping[str, str], relatives: RelativeIndex
) -> str | None:
    """Return the reason if the text that `edit` adds identifies a parent, child or sibling.

    Args:
        senses: the senses of the graph before the edit.
        edited_texts: the new definition of each of those that it changes, by id.
    """
    added_terms = _collect_added_terms(senses, edited_texts)
    # An edit that follows a reference in the text to a relative does the same for a new sense, which is no leak.
    sample = [
        sense
        for sense in sample_senses(sense for sense in senses if added_terms.get(sense.sense_id))
        if not relatives.mentions_relative(sense) or depends_on_identity(edit, sense, edited_texts[sense.sense_id])
    ]
    if not sample:
        return None

    def is_copy(sense: Sense, source_id: str) -> bool:
        terms = added_terms[sense.sense_id]
        source_terms = relatives.get_terms(source_id)
        shared_count = len(source_terms.intersection(terms))
        return shared_count >= max(_MIN_COPY_TERMS, _MIN_COPY_OVERLAP * min(len(terms), len(source_terms)))

    def is_excerpt(sense: Sense, source_id: str) -> bool:
        return relatives.get_terms(source_id).issuperset(added_terms[sense.sense_id])

    retrieval = _compare_retrieval(sample, senses, edited_texts, added_terms, relatives)
    if retrieval.exceeds_control(_MIN_GAIN):
        return (
            f"adds text that identifies the parent, a child or a sibling for {retrieval.rate:.0%} of the senses "
            f"that it extends, against {retrieval.control_rate:.0%} without it"
        )
    for matches, find_source_ids, source, min_gain in (
        (is_excerpt, relatives.get_parent_ids, "the parent", _MIN_GAIN),
        (is_copy, relatives.find_relative_ids, "the parent, a child or a sibling", _MIN_COPY_GAIN),
    ):
        comparison = _compare_with_unrelated(sample, matches, find_source_ids)
        if comparison.exceeds_control(min_gain):
            return (
                f"copies text from {source} into {comparison.rate:.0%} of the senses that it extends, "
                f"against {comparison.control_rate:.0%} by chance"
            )
    return None


def check_retained_text(
    edit: Edit, senses: Sequence[Sense], edited_texts: Mapping[str, str], relatives: RelativeIndex
) -> str | None:
    """Return the reason if `edit` uses a sense's identity to retain only words of its parent.

    The arguments are those of `check_added_text`.
    """
    children = (
        sense for sense in senses if sense.sense_id in edited_texts and relatives.get_parent_ids(sense.sense_id)
    )
    sample = [
        sense
        for sense in sample_senses(children)
        if extract_units(text := edited_texts[sense.sense_id]) and depends_on_identity(edit, sense, text)
    ]

    def is_within(text: str, parent_id: str) -> bool:
        parent = relatives.sense_by_id[parent_id]
        return extract_units(text) <= extract_units(" ".join([parent.definition, *parent.spellings]))

    def is_edited_text_within(sense: Sense, parent_id: str) -> bool:
        return is_within(edited_texts[sense.sense_id], parent_id) and not is_within(sense.definition, parent_id)

    comparison = _compare_with_unrelated(sample, is_edited_text_within, relatives.get_parent_ids)
    if not comparison.exceeds_control(_MIN_GAIN):
        return None
    return (
        f"leaves only words of the parent in {comparison.rate:.0%} of the senses that it changes, "
        f"against {comparison.control_rate:.0%} by chance"
    )


def _collect_added_terms(senses: Sequence[Sense], edited_texts: Mapping[str, str]) -> TermsById:
    """Return the added terms by sense id, except those that most `senses` receive, which would dilute a leak."""
    added_terms = {
        sense.sense_id: extract_added_terms(sense, edited_texts[sense.sense_id])
        for sense in senses
        if sense.sense_id in edited_texts
    }
    counts = Counter(term for terms in added_terms.values() for term in terms)
    return {
        sense_id: [term for term in terms if counts[term] <= len(senses) / 2] for sense_id, terms in added_terms.items()
    }


def _compare_with_unrelated(
    sample: Sequence[Sense], matches: Callable[[Sense, str], bool], find_source_ids: Callable[[str], set[str]]
) -> RateComparison:
    """Compare how often a sense `matches` one of its own sources, and one of those of the next sense in `sample`."""
    source_ids = [find_source_ids(sense.sense_id) for sense in sample]

    def list_outcomes(ids_by_sense: list[set[str]]) -> list[bool]:
        pairs = zip(sample, ids_by_sense, strict=True)
        return [any(matches(sense, source_id) for source_id in ids) for sense, ids in pairs]

    return compare_rates(list_outcomes(source_ids), list_outcomes(source_ids[1:] + source_ids[:1]))


def _compare_retrieval(
    sample: Sequence[Sense],
    senses: Sequence[Sense],
    edited_texts: Mapping[str, str],
    added_terms: TermsById,
    relatives: RelativeIndex,
) -> RateComparison:
    """Compare how often the added terms, and the previous text, retrieve a relative first from `senses`."""
    previous_documents = list(map(extract_sense_terms, senses))
    edited_documents = []
    for sense, terms in zip(senses, previous_documents, strict=True):
        if sense.sense_id in edited_texts:
            terms = extract_sense_terms(sense._replace(definition=edited_texts[sense.sense_id]))
            terms = list(dict.fromkeys([*terms, *added_terms[sense.sense_id]]))
        edited_documents.append(terms)
    index_by_id = {sense.sense_id: index for index, sense in enumerate(senses)}
    query_indices = [index_by_id[sense.sense_id] for sense in sample]

    def list_hits(queries: Sequence[Sequence[str]], documents: Sequence[Sequence[str]]) -> list[bool]:
        nearest_indices = _find_nearest_documents(queries, documents, query_indices)
        return [
            index is not None and senses[index].sense_id in relatives.find_relative_ids(sense.sense_id)
            for sense, index in zip(sample, nearest_indices, strict=True)
        ]

    return compare_rates(
        list_hits([added_terms[sense.sense_id] for sense in sample], edited_documents),
        list_hits([extract_terms(sense.definition) for sense in sample], previous_documents),
    )


def _find_nearest_documents(
    queries: Sequence[Sequence[str]], documents: Sequence[Sequence[str]], excluded_indices: Sequence[int]
) -> list[int | None]:
    """Return each query's best document by TF-IDF other than its excluded one, or None if none shares a term."""
    tfidf = TfIdf(documents)
    document_matrix = tfidf.transform(documents).T.tocsr()  # (terms, documents)
    nearest_indices: list[int | None] = []
    for start in range(0, len(queries), _QUERY_BATCH_SIZE):
        batch = slice(start, start + _QUERY_BATCH_SIZE)
        scores = (tfidf.transform(queries[batch]) @ document_matrix).toarray()  # (queries, documents)
        scores[np.arange(len(scores)), excluded_indices[batch]] = 0
        nearest_indices += [int(row.argmax()) if row.any() else None for row in scores]
    return nearest_indices
