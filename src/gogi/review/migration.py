"""Gives the decisions of format 1, which recorded no text, the text of the run that they were made on."""

from collections import Counter

from gogi.inference.audit import read_audit
from gogi.inference.catalog import Catalog
from gogi.inference.run_files import SEARCH_INDEX, SENSES, find_output
from gogi.review.decisions import Decision, list_texts


def migrate_decisions(decisions: list[Decision], catalog: Catalog) -> list[Decision]:
    """Return `decisions`, with the texts in `catalog` for those that have none.

    An accepted merge stays without texts, and so is not applied, if its ids may since have passed to other senses of
    the same headwords: the run is newer than the decision, the texts differ, and the audit does not list that merge.
    """
    if all(decision.texts for decision in decisions):
        return decisions
    sense_counts = Counter(sense.headword for sense in catalog.senses.values())
    run_time = (catalog.directory / SENSES).stat().st_mtime
    findings = read_audit(catalog.directory) if find_output(catalog.directory, SEARCH_INDEX) else None
    listed_keys = {(item.kind, item.sense_id, item.other_id, item.parent_id) for item in findings or ()}

    def migrate_decision(decision: Decision) -> Decision:
        if decision.texts or not decision.has_headwords_of(catalog.senses):
            return decision
        texts = list_texts(decision.key, catalog.senses)
        is_certain = (
            (decision.kind, decision.verdict) != ("duplicate", "accepted")
            or all(sense_counts[headword] == 1 for headword in decision.headwords)
            or run_time <= decision.time.timestamp() + 1  # the time of a decision has no fraction
            or texts[0] == texts[1]
            or decision.key in listed_keys
        )
        return decision.model_copy(update={"texts": texts}) if is_certain else decision

    return list(map(migrate_decision, decisions))
