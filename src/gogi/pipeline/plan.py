"""What a config asks for: its settings, graphs, word vectors, experiments and tables."""

from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import product
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

from gogi.cleaning.erasure import NO_WORDS
from gogi.cleaning.settings import get_graph_name, resolve_edit_pipeline, select_graph_edits
from gogi.config.model import Config, PretrainingConfig, VectorSet
from gogi.config.registry import MODELS, PRETRAINERS, TASKS, get_text_encoder_target
from gogi.evaluation.replicates import MIN_SEEDS, REPLICATE_COUNT, derive_seed
from gogi.models.model_files import ModelFiles
from gogi.pipeline.paths import ResultPaths
from gogi.tasks.similarity.plan import plan_similarity


class ExperimentKey(NamedTuple):
    split: str
    setting: str
    vectors: str
    seed: int


class ExperimentPlan:
    """Raises GogiError if a similarity data set does not suit the dictionary."""

    def __init__(self, config: Config) -> None:
        self.config, cleaning, hierarchy = config, config.cleaning, config.hierarchy
        self.tasks = {name: task for name, task in TASKS.items() if attrgetter(task.config_key)(config)}
        self.similarity = plan_similarity(config)
        self.settings = cleaning.run
        self.bases = {name: cleaning.settings[name].base for name in self.settings}
        # These three cover every defined setting, as a target can name one that `cleaning.run` lacks.
        self.edit_pipelines = {name: resolve_edit_pipeline(name, cleaning) for name in cleaning.settings}
        graph_edits = {name: select_graph_edits(edits) for name, edits in self.edit_pipelines.items()}
        self.graph_by_setting = {name: get_graph_name(list(edits)) for name, edits in graph_edits.items()}
        self.graph_edit_pipelines = {self.graph_by_setting[name]: edits for name, edits in graph_edits.items()}
        keys = product(hierarchy.splits, self.settings, config.vectors.run, hierarchy.seeds)
        self.experiments = [ExperimentKey(*key) for key in keys] if hierarchy.models else []
        self.control_base = next(name for name, base in self.bases.items() if base not in self.bases)
        self.graph_by_setting[NO_WORDS] = self.graph_by_setting[self.control_base]
        # A control decides which verdicts and selections are valid, and one setting has neither.
        self.control_settings = [NO_WORDS] if len(self.settings) > 1 else []

    @property
    def control_experiments(self) -> list[ExperimentKey]:
        """The hierarchy task's experiments without words. With too few seeds it has no verdict to invalidate."""
        hierarchy = self.config.hierarchy
        if not hierarchy.models or len(hierarchy.seeds) < MIN_SEEDS:
            return []
        keys = product(hierarchy.splits, self.control_settings, self.config.vectors.run, hierarchy.seeds[:1])
        return [ExperimentKey(*key) for key in keys]

    @cached_property
    def pretrained_vectors(self) -> dict[str, VectorSet]:
        """The word vectors that are imported, not trained, by name."""
        named = {name: VectorSet(name=name, **dict(file)) for name, file in self.config.vectors.pretrained.items()}
        return {vectors.name: vectors for vectors in self.config.similarity.vectors} | named

    @property
    def definition_vectors(self) -> list[str]:
        """The word vectors in which models read definitions."""
        return (
            self.config.vectors.run
            if self.experiments
            else list(dict.fromkeys(self.placement_vectors + self.wsd_vectors))
        )

    @property
    def placement_vectors(self) -> list[str]:
        """The word vectors of the placement task, or none if it does not run."""
        return (self.config.placement.vectors or self.config.vectors.run[:1]) if "placement" in self.tasks else []

    @property
    def wsd_vectors(self) -> list[str]:
        """The word vectors of the `wsd` task, or none if it does not run."""
        return self.config.vectors.run[:1] if "wsd" in self.tasks else []

    @property
    def used_vectors(self) -> list[str]:
        return list(dict.fromkeys([*self.similarity.lexicon_by_vectors, *self.definition_vectors]))

    @property
    def tables(self) -> list[str]:
        """The paths of the tables that the report reads."""
        names = [*(name for task in self.tasks.values() for name in task.tables), "inputs"]
        if "effects" in names:
            names += ["controls", "recommendation"]
        return [ResultPaths.table.format(table=name) for name in dict.fromkeys(names)]

    @cached_property
    def models(self) -> list[ModelFiles]:
        """Each model of each experiment."""
        model_types = self.config.hierarchy.models
        return [self.get_model_files(**key._asdict(), model=name) for key in self.experiments for name in model_types]

    def format_path(self, template: str, /, **labels: Any) -> str:
        """Fill the fields of `template`. Its `{graph}` is the graph of `labels["setting"]`."""
        return template.format(**labels, graph=self.graph_by_setting[labels["setting"]])

    def bind_graph(self, template: str) -> Callable[[Any], str]:
        """Return an input function that fills `template` from a job's wildcards and its setting's graph."""
        return lambda wildcards: self.format_path(template, **wildcards)

    def map_settings(self, template: str) -> dict[str, str]:
        """Return the path of `template` for each setting of the run."""
        return {name: self.format_path(template, setting=name) for name in self.settings}

    def get_model_files(self, **labels: Any) -> ModelFiles:
        """`labels` are the fields of an ExperimentKey, and `model`."""

        def get_path(template: str) -> Path:
            return Path(self.format_path(template, **labels))

        return ModelFiles(
            labels,
            get_path(ResultPaths.model_directory) / "model.safetensors",
            get_path(ResultPaths.triples),
            get_path(ResultPaths.tokens),
            Path(self.get_seed_vectors(labels["vectors"], int(labels["seed"]))),
            get_path(ResultPaths.transformer_vectors) if self.config.hierarchy.encoder.transformer else None,
        )

    def get_seed_vectors(self, vectors: str, seed: int) -> str:
        """Return the path of the word vectors for a training `seed` of the hierarchy task."""
        if seed and vectors in PRETRAINERS:
            return ResultPaths.replicate_vectors.format(vectors=vectors, purpose="seed", replicate=seed)
        return ResultPaths.word_vectors.format(vectors=vectors)

    def get_replicate_config(self, wildcards: Any) -> PretrainingConfig:
        """Return the config of the job's `vectors`, with the seed of its `replicate`."""
        config: PretrainingConfig = getattr(self.config.vectors, wildcards.vectors)
        return config.model_copy(update={"seed": derive_seed(config.seed, int(wildcards.replicate))})

    def list_fold_vectors(self, vectors: str) -> list[str]:
        """Return the paths of the word vectors of the replicates after the first. Imported vectors have none."""
        replicates = range(1, REPLICATE_COUNT if vectors in PRETRAINERS else 1)
        template = ResultPaths.replicate_vectors
        return [template.format(vectors=vectors, purpose="fold", replicate=replicate) for replicate in replicates]

    def list_model_plugins(self, model_types: Iterable[str]) -> list[str]:
        """Return the registry targets that a job imports to run models of these types."""
        encoder = self.config.hierarchy.encoder
        return [
            *(MODELS[name].target for name in model_types),
            get_text_encoder_target(encoder.type, encoder.transformer),
        ]

    def get_graph_priority(self, wildcards: Any) -> int:
        """Start the first graph's job early. Another graph may have the same edges, and its job would only wait."""
        return 900 if wildcards.graph == self.graph_by_setting[self.settings[0]] else len(self.edit_pipelines) + 1

    def get_setting_priority(self, wildcards: Any) -> int:
        """Prefer earlier settings. Two settings may have the same text, and one's job would only wait for the other."""
        setting = self.control_base if wildcards.setting == NO_WORDS else wildcards.setting
        return len(self.edit_pipelines) - list(self.edit_pipelines).index(setting)
