"""Records and undoes decisions on the findings of an audit. Several processes may share one file."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Literal

from gogi.dictionary.load import read_dictionary
from gogi.errors import GogiError
from gogi.inference.audit import TEXT_COLUMNS, Finding, list_finding_texts
from gogi.inference.catalog import Catalog
from gogi.review.corrections import Corrections, Outcome
from gogi.review.decisions import Decision, FindingKey, edit_decisions, list_texts, read_decisions
from gogi.review.migration import migrate_decisions
from gogi.review.source_config import is_source_unchanged, read_source_config

DECISION_COLUMNS = dict.fromkeys(["time", "verdict", "outcome", "kind", "sense_id", "other_id", "parent_id"], str)
DECISION_COLUMNS |= TEXT_COLUMNS


class ConflictError(GogiError):
    """The change is inconsistent with the other decisions, and nothing was saved."""

    def __init__(self, message: str, reason: str) -> None:
        super().__init__(message)
        self.reason = reason


def get_finding_key(finding: Finding) -> FindingKey:
    return finding.kind, finding.sense_id, finding.other_id, finding.parent_id


class Review:
    def __init__(self, catalog: Catalog, path: Path) -> None:
        self._catalog, self.path = catalog, path

    def read_verdicts(self) -> dict[FindingKey, str]:
        """Return the verdict on each finding that has one, oldest first."""
        return {decision.key: decision.verdict for decision in self._read_decisions() if self._is_current(decision)}

    def record_decision(self, finding: Finding, verdict: Literal["accepted", "rejected"]) -> None:
        """Save `verdict`. Repeating it changes nothing.

        Raises:
            ConflictError: the finding has the other verdict, or its change is impossible, as with a cycle.
        """
        headwords = [self._catalog.get_sense(sense_id).headword for sense_id in (finding.sense_id, finding.other_id)]
        time = datetime.now().astimezone().replace(microsecond=0)
        if verdict not in ("accepted", "rejected"):
            raise GogiError(f"`verdict` must be 'accepted' or 'rejected', not {verdict!r}.")
        texts = list_texts(get_finding_key(finding), self._catalog.senses)
        decision = Decision.model_validate(
            finding._asdict() | {"verdict": verdict, "time": time, "headwords": headwords, "texts": texts}
        )
        with self._edit_decisions() as decisions:
            if earlier := self._find_decision(decisions, decision.key):
                if earlier.verdict != verdict:
                    raise ConflictError(f"this suggestion is {earlier.verdict} already. Undo that first.", "decided")
                return
            if (
                verdict == "accepted"
                and (outcome := self._apply_decisions(decisions).apply_decision(decision)) != Outcome.APPLIED
            ):
                raise ConflictError(f"this change was not saved: {outcome}.", outcome.name.lower())
            decisions.append(decision)

    def undo_decision(self, key: Finding | FindingKey) -> None:
        """Delete the decision on `key`, which is a finding or a key of `read_verdicts`, if there is one.

        Raises:
            ConflictError: a later accepted change requires it.
        """
        key = get_finding_key(key) if isinstance(key, Finding) else key
        if not (isinstance(key, tuple) and len(key) == len(Finding._fields) - 1):
            raise GogiError(f"`key` must be a finding, or a key of `read_verdicts()`, not {key!r}.")
        with self._edit_decisions() as decisions:
            if not (decision := self._find_decision(decisions, key)):
                return
            remaining = [other for other in decisions if other is not decision]
            if decision.verdict == "accepted":
                before = dict(zip(map(id, decisions), self._apply_decisions(decisions).outcomes, strict=True))
                for other, outcome in zip(remaining, self._apply_decisions(remaining).outcomes, strict=True):
                    if before[id(other)] == Outcome.APPLIED != outcome:
                        message = (
                            f"the later change to {other.sense_id} requires this one ({outcome}). Undo that first."
                        )
                        raise ConflictError(message, "required")
            decisions[:] = remaining

    def list_decision_rows(self) -> list[list[str]]:
        """Return the values of DECISION_COLUMNS for each decision, oldest first, with the texts that the user saw.

        The outcomes are those of `gogi correct`, on the source as it is now.
        """
        decisions, rows = self._read_decisions(), []
        for decision, outcome in zip(decisions, self._apply_to_source(decisions).outcomes, strict=True):
            texts = list_finding_texts(*decision.key[1:], self._catalog)
            if not self._is_current(decision):
                first, second, parent = decision.texts or ("", "", "")
                texts = [decision.headwords[0], first, decision.headwords[1], second, "", parent]
            rows.append([decision.time.isoformat(), decision.verdict, outcome.value, *decision.key, *texts])
        return rows

    def _read_decisions(self) -> list[Decision]:
        return migrate_decisions(read_decisions(self.path), self._catalog)

    @contextmanager
    def _edit_decisions(self) -> Iterator[list[Decision]]:
        with edit_decisions(self.path) as decisions:
            decisions[:] = migrate_decisions(decisions, self._catalog)
            yield decisions

    def _apply_to_source(self, decisions: list[Decision]) -> Corrections:
        """If the source is not readable, as beside results from another machine, the run's dictionary stands in."""
        with suppress(GogiError):
            config = read_source_config(self._catalog.directory)
            if decisions and not is_source_unchanged(self._catalog.directory, config):
                source = read_dictionary(config)
                return Corrections({sense.sense_id: sense for sense in source.senses}, source.edges, decisions)
        return self._apply_decisions(decisions)

    def _is_current(self, decision: Decision) -> bool:
        return decision.has_headwords_of(self._catalog.senses) and decision.has_texts_of(self._catalog.senses)

    def _find_decision(self, decisions: list[Decision], key: FindingKey) -> Decision | None:
        return next((decision for decision in decisions if decision.key == key and self._is_current(decision)), None)

    def _apply_decisions(self, decisions: list[Decision]) -> Corrections:
        return Corrections(self._catalog.senses, self._catalog.edges, decisions)
