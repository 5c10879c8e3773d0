"""Derives the targets of a full run from its final outputs."""

from collections.abc import Iterable
from typing import Any

from snakemake.io import is_flagged


def list_target_files(rules: Iterable[Any], final_targets: Iterable[str]) -> list[str]:
    """Return all outputs of the jobs that write `final_targets`, and of those that they depend on at any distance.

    Snakemake ignores a change to a job whose outputs were deleted, unless those outputs are targets themselves.
    Temporary files and downloads are omitted, as they may be absent from a finished run.
    """
    producers = [rule for rule in rules if rule.output]
    pending, visited, targets = list(map(str, final_targets)), set(), []
    while pending:
        path = pending.pop()
        if path in visited or not path.startswith("results/"):
            continue
        visited.add(path)
        rule = next(rule for rule in producers if rule.is_producer(path))
        wildcards = rule.get_wildcards(path)
        outputs = list(map(str, rule.expand_output(wildcards)[0]))
        visited.update(outputs)
        if not any(is_flagged(output, "temp") for output in rule.output):
            targets += outputs
        inputs = rule.expand_input(wildcards)[0]
        pending += [str(file) for file in inputs if not file.is_ancient]
    return targets
