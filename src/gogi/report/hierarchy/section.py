"""The hierarchy task's entry in the report."""

from gogi.inference.model_directory import read_model_manifest
from gogi.report.blocks import Block, Paragraph, Section
from gogi.report.cleaning import build_cleaning_section
from gogi.report.data_sources import (
    describe_word_vectors,
    format_cleaning_question,
    get_dictionary_name,
    get_vector_seeds,
    list_dictionary_and_corpus_sources,
)
from gogi.report.hierarchy.cleaning import list_cleaning_tables
from gogi.report.hierarchy.differences import build_differences_section
from gogi.report.hierarchy.messages import describe_splits, format_hierarchy_message
from gogi.report.hierarchy.predictions import build_predictions_section
from gogi.report.hierarchy.protocol import MRR_DEFINITION, describe_selection
from gogi.report.hierarchy.results import HierarchyResults
from gogi.report.hierarchy.score_sections import build_leakage_section, build_score_section
from gogi.report.task_report import ReportInputs, TaskReport
from gogi.report.verdicts import Verdicts


class HierarchyReport(TaskReport):
    citations = (
        "石井佑樹, 佐々木稔「辞書の階層構造埋め込み学習における日本語辞書定義文の効果的な利用」 (Ishii and Sasaki), "
        "after EWISE (Kumar et al., 2019) and ConvE (Dettmers et al., 2018).",
    )

    def __init__(self, inputs: ReportInputs) -> None:
        super().__init__(inputs)
        self._results = HierarchyResults(inputs)

    @property
    def title(self) -> str:
        return format_cleaning_question(self.inputs.config)

    def get_verdicts(self) -> Verdicts:
        return self._results.verdicts

    def build_summary(self) -> list[tuple[str, str]]:
        tables, config = self.inputs.tables, self.inputs.config
        if self._results.is_secondary:
            return [("Hierarchy", describe_splits(self._results))]
        return [
            ("Data", self._describe_data()),
            ("Metric", MRR_DEFINITION),
            ("Leakage", describe_splits(self._results)),
            ("Selection", describe_selection(tables, config)),
        ]

    def build_sections(self) -> list[Section]:
        tables, model_directory = self.inputs.tables, self.inputs.model_directory
        model_directory /= read_model_manifest(model_directory).encoder_directory or ""
        manifest = read_model_manifest(model_directory)
        # Rank changes are listed for one model type: the one that validation selected.
        cleaning_tables = list_cleaning_tables(self.inputs, self._results, str(manifest.labels["model"]))
        return [
            self._build_verdict_section(),
            build_score_section(self._results),
            build_leakage_section(self._results),
            build_cleaning_section(self.inputs, cleaning_tables),
            build_predictions_section(tables["ranks"], model_directory, manifest.labels, manifest.valid_mrr),
            build_differences_section(self.inputs.config),
        ]

    def format_closing_message(self) -> str:
        message = format_hierarchy_message(self._results)
        if self._results.is_secondary:
            return message
        # Validation selects this model, so its setting can differ from the recommendation.
        setting = read_model_manifest(self.inputs.model_directory).labels["setting"]
        return f"{message}results/model has setting {setting}.\n"

    def get_seeds(self) -> dict[str, str]:
        config = self.inputs.config
        seeds = {"split": str(config.hierarchy.split_seed), "training": ", ".join(map(str, config.hierarchy.seeds))}
        return seeds | get_vector_seeds(config, config.vectors.run)

    def list_data_sources(self) -> list[str]:
        return list_dictionary_and_corpus_sources(self.inputs.config, self.inputs.config.vectors.run)

    def _describe_data(self) -> str:
        config, first_row = self.inputs.config, self.inputs.tables["settings"].iloc[0]
        return (
            f"The dictionary is {get_dictionary_name(config)}, with {first_row.senses:,} senses under setting "
            f"{first_row.setting}, {first_row.graph_senses:,} of them in the graph. "
            f"{describe_word_vectors(config, config.vectors.run)}"
        )

    def _build_verdict_section(self) -> Section:
        verdicts = self._results.verdicts
        blocks: list[Block] = []
        if self._results.is_secondary:
            blocks += [
                Paragraph(
                    "This task trains other models than the reranker, and tests them on one split of the graph. "
                    f"{MRR_DEFINITION}"
                ),
                Paragraph(f"{self._describe_data()} {describe_selection(self.inputs.tables, self.inputs.config)}"),
            ]
        table = verdicts.build_table("effects", "The hierarchy models: each setting against its base")
        if table.rows:
            blocks += [table, *map(Paragraph, verdicts.list_next_steps())]
        return Section("settings", "The hierarchy task", blocks)
