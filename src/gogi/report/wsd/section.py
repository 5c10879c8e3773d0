"""The WSD task's entry in the report."""

from gogi.report.blocks import Block, BulletList, Paragraph, Section
from gogi.report.cleaning import build_cleaning_section, owns_cleaning_section
from gogi.report.data_sources import (
    describe_model_inputs,
    format_cleaning_question,
    get_vector_seeds,
    list_dictionary_and_corpus_sources,
)
from gogi.report.task_report import ReportInputs, TaskReport, list_task_names
from gogi.report.terminal import replace_control_characters
from gogi.report.verdicts import Verdicts
from gogi.report.wsd.answer import SKIPPED_MESSAGE, describe_accuracy
from gogi.report.wsd.datasets import (
    build_dataset_table,
    describe_datasets,
    describe_protocol,
    list_notes,
    uses_semcor,
    uses_xml_files,
)
from gogi.report.wsd.predictions import build_change_table, build_prediction_table
from gogi.report.wsd.results import WsdResults
from gogi.report.wsd.scores import build_score_blocks

_EWISE_CITATION = "Word sense disambiguation from definitions follows EWISE (Kumar et al., 2019)."
_FRAMEWORK_CITATION = (
    "The .data.xml format is that of the unified evaluation framework for word sense disambiguation "
    "(Raganato, Camacho-Collados and Navigli, 2017)."
)


class WsdReport(TaskReport):
    def __init__(self, inputs: ReportInputs) -> None:
        super().__init__(inputs)
        self._results = results = WsdResults(inputs)
        self._is_first = list_task_names(inputs)[0] == "wsd"
        self._is_skipped = not results.scored_datasets
        self._has_verdicts = not results.verdicts.effects.empty
        self.citations = (_EWISE_CITATION, _FRAMEWORK_CITATION) if uses_xml_files(inputs.config) else (_EWISE_CITATION,)

    @property
    def title(self) -> str:
        return format_cleaning_question(self.inputs.config)

    def get_verdicts(self) -> Verdicts | None:
        return None if self._is_skipped else self._results.verdicts

    def build_summary(self) -> list[tuple[str, str]]:
        results, summary = self._results, []
        if self._is_first and "hierarchy" not in self.inputs.tables:  # otherwise another task describes these
            settings = self.inputs.tables["settings"]
            summary.append(("Data", describe_model_inputs(results.config, settings, [results.vectors], "WSD model")))
        if self._is_skipped:
            return [*summary, ("WSD", self._describe_skipped_task())]
        summary.append(("WSD data", describe_datasets(results)))
        summary.append(("WSD metric", describe_protocol(results)))
        summary.append(("WSD", describe_accuracy(results)))
        return summary

    def build_sections(self) -> list[Section]:
        results, blocks = self._results, list[Block]()
        if notes := list_notes(results.datasets):
            blocks.append(BulletList("Notes on the data", notes))
        if not self._is_skipped:
            blocks += self._build_verdict_blocks()
            blocks += build_score_blocks(results)
            blocks += [table for table in (build_prediction_table(results), build_change_table(results)) if table.rows]
        sections = [Section("wsd", "Word sense disambiguation", [*blocks, build_dataset_table(results.datasets)])]
        if owns_cleaning_section(self.inputs, "wsd"):
            sections.append(build_cleaning_section(self.inputs))
        return sections

    def format_closing_message(self) -> str:
        results = self._results
        notes = [replace_control_characters(note) for note in list_notes(results.test_datasets)]
        if self._is_skipped:
            return "\n".join([SKIPPED_MESSAGE, *notes]) + "\n"
        return "\n".join([describe_accuracy(results), *notes]) + "\n"

    def get_seeds(self) -> dict[str, str]:
        config = self.inputs.config
        seeds = get_vector_seeds(config, [self._results.vectors])
        seeds["WSD folds"] = str(config.wsd.fold_seed)
        if config.is_wsd_stochastic:
            seeds["WSD training"] = ", ".join(map(str, config.hierarchy.seeds))
        return seeds

    def list_data_sources(self) -> list[str]:
        config = self.inputs.config
        sources = list_dictionary_and_corpus_sources(config, [self._results.vectors])
        return [*sources, "semcor"] if uses_semcor(config) else sources

    def _describe_skipped_task(self) -> str:
        return " ".join([SKIPPED_MESSAGE, *list_notes(self._results.test_datasets)])

    def _build_verdict_blocks(self) -> list[Block]:
        if not self._has_verdicts:
            return []
        verdicts = self._results.verdicts
        table = verdicts.build_table("wsd-effects", "WSD: each setting against its base")
        return [table, *map(Paragraph, verdicts.list_next_steps())]
