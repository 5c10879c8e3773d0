"""A step is a setting together with its base."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Step:
    setting: str
    base: str
    senses_changed: int  # the senses that are in only one of the two graphs, or whose tokens differ
    same_graph: bool


def list_steps(bases: Mapping[str, str | None], texts: Mapping[str, Mapping[str, str]]) -> list[Step]:
    """Return a step for each setting whose base was run. `texts` maps a setting to its graph's tokens by sense id."""
    steps = []
    for setting, base in bases.items():
        if base and base in texts:
            before, after = texts[base], texts[setting]
            changed_count = sum(before.get(sense) != after.get(sense) for sense in {*before, *after})
            # A graph holds every dictionary edge between its senses, so equal senses imply equal edges.
            steps.append(Step(setting, base, changed_count, same_graph=before.keys() == after.keys()))
    return steps
