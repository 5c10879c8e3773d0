"""States the run's recommendation, and the verdicts that it rests on."""

from collections.abc import Mapping, Sequence

from gogi.cleaning.descriptions import join_words
from gogi.evaluation.verdicts import CHANGED_NO_TEXT, NOT_VALID, TOO_LITTLE_DATA
from gogi.report.headline.steps import StepOutcomes
from gogi.report.task_report import ReportInputs
from gogi.report.verdicts import INCONCLUSIVE, Verdicts

_MAX_NAMED_STEPS = 2


def describe_recommendation(inputs: ReportInputs, tasks: Sequence[Verdicts], steps: Sequence[StepOutcomes]) -> str:
    """Return the setting to use and the reason. If `tasks` disagree on `steps`, that comes first."""
    cleaning = inputs.config.cleaning
    setting = inputs.get_recommended_setting()
    if len(cleaning.run) == 1:
        return f"Only setting {setting} was run, so there is nothing to compare. Add settings to cleaning.run."
    bases = {name: cleaning.settings[name].base for name in cleaning.run}
    roots = [name for name, base in bases.items() if base not in bases]
    chain = _list_chain(setting, bases)

    sentences = []
    if disagreement := _describe_disagreement(steps, bases):
        sentences.append(disagreement)
    is_selected_by_validation = any(task.is_selected_by_validation for task in tasks)
    sentences.append(_explain_setting(chain, steps, len(roots) == 1, is_selected_by_validation))
    if disagreement or any(inputs.get_recommended_setting(task.name) != setting for task in tasks):
        sentences.append(_describe_task_settings(inputs, tasks))
    if others := [name for name in roots if name != chain[-1]]:
        sentences.append(f"No step links {chain[-1]} to {join_words(others)}, so they are not tested against it.")
    return " ".join(sentences)


def _list_chain(setting: str, bases: Mapping[str, str | None]) -> list[str]:
    """Return `setting` and its bases, up to the first one whose own base was not run."""
    chain = [setting]
    while (base := bases[chain[-1]]) in bases:
        chain.append(str(base))
    return chain


def _describe_disagreement(steps: Sequence[StepOutcomes], bases: Mapping[str, str | None]) -> str:
    """Return a sentence on the first step, or else the first chain, that both helps and hurts. Otherwise return ""."""
    if contested := [step for step in steps if step.is_contested]:
        step = contested[0]
        helped, hurt = step.list_tasks("helps"), step.list_tasks("hurts")
        if len({*helped, *hurt}) == 1:
            return f"The {helped[0]} experiments disagree: {step.description} helps in some and hurts in others."
        return f"The tasks disagree: {step.description} helps {join_words(helped)} and hurts {join_words(hurt)}."
    for step in steps:
        helped = step.list_tasks("helps")
        for earlier in steps:
            hurt = [task for task in earlier.list_tasks("hurts") if task not in helped]
            if helped and hurt and earlier.setting in _list_chain(step.setting, bases):
                return (
                    f"The tasks disagree: {step.description} helps {join_words(helped)}, "
                    f"but follows {earlier.description}, which hurts {join_words(hurt)}."
                )
    return ""


def _explain_setting(
    chain: Sequence[str], steps: Sequence[StepOutcomes], has_one_root: bool, is_selected_by_validation: bool
) -> str:
    opening = f"Use setting {chain[0]}"
    if is_selected_by_validation:
        return f"{opening}: placement selects on its validation queries, and its verdicts are on its test queries."
    helpful = [step for step in steps if step.setting in chain and "helps" in step.verdicts]
    if len(helpful) > _MAX_NAMED_STEPS:
        return f"{opening}: {len(helpful)} of its steps help."
    if helpful:
        clauses = [f"{step.description} helps {join_words(step.list_tasks('helps'))}" for step in helpful]
        return f"{opening}: {'; '.join(clauses)}."
    if has_one_root and len(chain) == 1:
        opening += ", the simplest"
    verdicts = {verdict for step in steps for verdict in step.verdicts}
    if "helps" in verdicts:
        obstacle = "hurts or is not valid" if NOT_VALID in verdicts else "hurts"
        return f"{opening}: every setting that helps has a step that {obstacle}."
    if verdicts - {CHANGED_NO_TEXT} == {NOT_VALID}:
        return f"{opening}: no step has a valid verdict."
    if verdicts & {INCONCLUSIVE, TOO_LITTLE_DATA}:
        return f"{opening}: no step is shown to help, though an undecided one still may."
    return f"{opening}: no step is shown to help."


def _describe_task_settings(inputs: ReportInputs, tasks: Sequence[Verdicts]) -> str:
    clauses = []
    for task in tasks:
        suffix = f" ({task.terms.model_directory})" if task.terms.model_directory else ""
        clauses.append(f"{inputs.get_recommended_setting(task.name)} for {task.terms.label}{suffix}")
    return f"The best setting is {join_words(clauses)}."
