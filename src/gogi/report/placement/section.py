"""The placement task's entry in the report."""

from gogi.report.blocks import Block, Paragraph, Section
from gogi.report.cleaning import build_cleaning_section, owns_cleaning_section
from gogi.report.data_sources import (
    describe_model_inputs,
    format_cleaning_question,
    get_vector_seeds,
    list_dictionary_and_corpus_sources,
)
from gogi.report.placement.answer import MRR_DEFINITION, describe_accuracy, describe_recommendation
from gogi.report.placement.rank_changes import build_rank_change_table, find_rank_changes, format_rank_changes
from gogi.report.placement.results import PlacementResults
from gogi.report.placement.scores import build_score_section
from gogi.report.task_report import ReportInputs, TaskReport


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

    def build_answer(self) -> list[Block]:
        verdicts = self._results.verdicts
        blocks: list[Block] = [Paragraph(describe_recommendation(self._results), is_prominent=True)]
        if self._has_verdicts:
            blocks.append(verdicts.build_table("placement-effects", "Each setting against its base"))
            blocks += map(Paragraph, verdicts.list_next_steps())
        if self._rank_changes:
            blocks.append(build_rank_change_table(self._rank_changes))
        return blocks

    def build_summary(self) -> list[tuple[str, str]]:
        config, results = self.inputs.config, self._results
        data_description = describe_model_inputs(config, self.inputs.tables["settings"], results.vectors, "reranker")
        if not results.has_queries:
            return [("Data", data_description)]
        protocol = f"Every edge is a test query once, in {config.placement.folds}-fold cross-validation."
        if results.has_own_split:
            protocol = "The queries are the test senses of the data's own split."
        return [
            ("Data", data_description),
            ("Metric", f"{MRR_DEFINITION} {protocol}"),
            ("Placement", describe_accuracy(results)),
        ]

    def build_sections(self) -> list[Section]:
        sections = [build_score_section(self._results)] if self._results.has_queries else []
        if owns_cleaning_section(self.inputs, "placement"):
            sections.append(build_cleaning_section(self.inputs))
        return [section for section in sections if section.blocks]

    def format_closing_message(self) -> str:
        verdicts, paragraphs = self._results.verdicts, [describe_recommendation(self._results)]
        if self._has_verdicts:
            paragraphs.append("\n".join([verdicts.format_table(), *verdicts.list_next_steps()]))
        if self._rank_changes:
            paragraphs.append(format_rank_changes(self._rank_changes))
        if self._results.has_queries:
            paragraphs.append(describe_accuracy(self._results))
        return "\n\n".join(paragraphs) + "\n"

    def get_seeds(self) -> dict[str, str]:
        config = self.inputs.config
        seeds = get_vector_seeds(config, self._results.vectors)
        if config.transformer.fine_tune:
            seeds["fine-tuning"] = ", ".join(map(str, config.hierarchy.seeds))
        return seeds

    def list_data_sources(self) -> list[str]:
        return list_dictionary_and_corpus_sources(self.inputs.config, self._results.vectors)
