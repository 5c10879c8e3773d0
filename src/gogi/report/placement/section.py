"""The placement task's entry in the report."""

from gogi.report.blocks import Block, Paragraph, Section
from gogi.report.cleaning import build_cleaning_section, owns_cleaning_section
from gogi.report.data_sources import (
    describe_model_inputs,
    format_cleaning_question,
    get_vector_seeds,
    list_dictionary_and_corpus_sources,
)
from gogi.report.placement.answer import MRR_DEFINITION, describe_accuracy
from gogi.report.placement.rank_changes import build_rank_change_table, find_rank_changes, format_rank_changes
from gogi.report.placement.results import PlacementResults
from gogi.report.placement.scores import build_score_blocks
from gogi.report.task_report import ReportInputs, TaskReport
from gogi.report.verdicts import ESTABLISHED, Verdicts, format_step


class PlacementReport(TaskReport):
    def __init__(self, inputs: ReportInputs) -> None:
        super().__init__(inputs)
        self._results = results = PlacementResults(inputs)
        ranks = inputs.tables["placement_ranks"]
        self._rank_changes = find_rank_changes(
            ranks[ranks["vectors"] == results.vectors[0]], results.verdicts.effects, inputs.placement_text_files
        )
        self._has_verdicts = results.has_queries and not results.verdicts.effects.empty

    @property
    def title(self) -> str:
        return format_cleaning_question(self.inputs.config)

    def get_verdicts(self) -> Verdicts:
        return self._results.verdicts

    def build_summary(self) -> list[tuple[str, str]]:
        config, results = self.inputs.config, self._results
        data_description = describe_model_inputs(config, self.inputs.tables["settings"], results.vectors, "reranker")
        if not results.has_queries:
            return [("Data", data_description), ("Placement", describe_accuracy(results))]
        protocol = f"Every edge is a test query once, in {config.placement.folds}-fold cross-validation."
        if results.has_own_split:
            protocol = "The queries are the test senses of the data's own split."
        return [
            ("Data", data_description),
            ("Metric", f"{MRR_DEFINITION} {protocol}"),
            ("Placement", describe_accuracy(results)),
        ]

    def build_sections(self) -> list[Section]:
        verdicts = self._results.verdicts
        blocks: list[Block] = []
        if self._has_verdicts:
            blocks.append(verdicts.build_table("placement-effects", "Placement: each setting against its base"))
            blocks += map(Paragraph, verdicts.list_next_steps())
        if self._results.has_queries:
            blocks += build_score_blocks(self._results)
        if self._rank_changes:
            blocks.append(build_rank_change_table(self._rank_changes))
        sections = [Section("placement", "How well senses are placed", blocks)]
        if owns_cleaning_section(self.inputs, "placement"):
            sections.append(build_cleaning_section(self.inputs))
        return sections

    def format_closing_message(self) -> str:
        lines = [describe_accuracy(self._results)]
        established = self._results.verdicts.select_rows(*ESTABLISHED)
        steps = {format_step(row.base, row.setting) for row in established.itertuples()}
        if changes := [change for change in self._rank_changes if change.step in steps]:
            lines.append(format_rank_changes(changes))
        return "\n".join(lines) + "\n"

    def get_seeds(self) -> dict[str, str]:
        config = self.inputs.config
        seeds = get_vector_seeds(config, self._results.vectors)
        seeds["placement folds"] = str(config.placement.fold_seed)
        if config.transformer.fine_tune:
            seeds["fine-tuning"] = ", ".join(map(str, config.hierarchy.seeds))
        return seeds

    def list_data_sources(self) -> list[str]:
        return list_dictionary_and_corpus_sources(self.inputs.config, self._results.vectors)
