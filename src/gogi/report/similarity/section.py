"""The similarity task's entry in the report."""

import pandas as pd

from gogi.report.blocks import Block, BulletList, Plot, Section
from gogi.report.data_sources import list_dictionary_and_corpus_sources
from gogi.report.similarity.messages import describe_correlations, format_similarity_message
from gogi.report.similarity.plots import plot_feature_importance, plot_predictions
from gogi.report.similarity.published import PublishedFigures
from gogi.report.similarity.tables import (
    build_combined_table,
    build_encoder_table,
    build_importance_table,
    build_method_tables,
)
from gogi.report.task_report import ReportInputs, TaskReport


class SimilarityReport(TaskReport):
    citations = (
        "金田健太郎, 小林哲則, 林良彦「語義・概念ベクトルによる意味タスクの精度向上」 (Kanada, Kobayashi and Hayashi), "
        "with AutoExtend (Rothe and Schütze, 2015).",
    )

    def __init__(self, inputs: ReportInputs) -> None:
        super().__init__(inputs)
        self._scores = scores = inputs.tables["similarity"]
        self._dataset_names = [dataset.name for dataset in inputs.config.similarity.datasets]
        self._figures = PublishedFigures(inputs.config.similarity)
        # This excludes the rows of encoders, which have a setting, and the rows of subsets of a data set.
        self._vector_scores = scores[scores["setting"].isna() & scores["dataset"].isin(self._dataset_names)]

    @property
    def title(self) -> str:
        return "How well do sense vectors predict similarity?"

    def build_summary(self) -> list[tuple[str, str]]:
        return [("Similarity", describe_correlations(self._vector_scores))]

    def build_sections(self) -> list[Section]:
        importance = self.inputs.tables["importance"].dropna(subset="importance")
        has_weights = importance.groupby(["dataset", "vectors"])["importance"].transform("sum") > 0
        blocks = [*self._build_combined_blocks(), *self._build_paper_blocks(importance[has_weights])]
        encoder_scores = self._scores[self._scores["setting"].notna() & (self._scores["protocol"] == "paper")]
        blocks += [build_encoder_table(method, rows) for method, rows in encoder_scores.groupby("method", sort=False)]
        if notes := self._list_notes(importance[~has_weights]):
            blocks.append(BulletList("Notes", notes))
        return [Section("similarity", "Sense vectors on similarity tasks", blocks)]

    def format_closing_message(self) -> str:
        return format_similarity_message(self._vector_scores, self._dataset_names, self._figures)

    def get_seeds(self) -> dict[str, str]:
        return {"folds": str(self.inputs.config.similarity.fold_seed)}

    def list_data_sources(self) -> list[str]:
        config, scored_vectors = self.inputs.config, set(self._scores["vectors"])
        sources = list(self._dataset_names)
        if dictionary_vectors := scored_vectors & set(config.vectors.run):
            sources += list_dictionary_and_corpus_sources(config, dictionary_vectors)
        for vector_set in config.similarity.vectors:
            if vector_set.name in scored_vectors:
                sources.append("wordnet")
                if not vector_set.path:
                    sources.append("spacy" if vector_set.name == "spacy" else "googlenews")
        return sources

    def _build_combined_blocks(self) -> list[Block]:
        blocks: list[Block] = [build_combined_table(self._scores[self._scores["method"] == "combined"])]
        predictions = self.inputs.tables["predictions"].query("method == 'combined'").dropna(subset="predicted")
        if len(predictions):
            caption = (
                "Each point is a held-out pair scored by the combined predictor, with up to 1,000 per data set. "
                "A perfect prediction lies on the line."
            )
            blocks.append(Plot("predicted", "Predicted against gold", caption, plot_predictions(predictions)))
        return blocks

    def _build_paper_blocks(self, importance: pd.DataFrame) -> list[Block]:
        """Return the paper's Tables 1 to 4 for each vector set, collapsed after the first, and the importance plot."""
        blocks: list[Block] = []
        groups = self._vector_scores.query("method != 'combined'").groupby("vectors", sort=False)
        for index, (vectors, scores) in enumerate(groups):
            blocks += build_method_tables(vectors, scores, self._figures, is_collapsed=index > 0)
            if len(weights := importance[importance["vectors"] == vectors]):
                blocks.append(build_importance_table(vectors, weights, self._figures, is_collapsed=index > 0))
        if len(importance):
            caption = (
                "The bars show the features that LassoCV+v relies on. A feature that ends in +v is a whole vector."
            )
            figure = plot_feature_importance(importance, self._figures)
            blocks.append(Plot("importance", "Feature importance", caption, figure))
        return blocks

    def _list_notes(self, zero_importance: pd.DataFrame) -> list[str]:
        notes = []
        undefined = self._scores[self._scores["undefined"] != ""].groupby(["dataset", "undefined"], sort=False)
        for (dataset, reason), methods in undefined["method"].unique().items():
            notes.append(f"On {dataset}, the correlation of {', '.join(methods)} is undefined: {reason}.")
        for row in zero_importance.drop_duplicates(["dataset", "vectors"]).itertuples():
            notes.append(
                f"On {row.dataset} with {row.vectors}, every coefficient of LassoCV+v is zero. "
                "One possible cause is too few pairs."
            )
        if "word2sense" not in set(self._scores["dataset"]):
            notes.append("The paper's third task, word to sense, was not run. Add word2sense to similarity.datasets.")
        return notes
