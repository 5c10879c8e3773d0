"""The interface between a task and the report. A task's entry in `registry.TASKS` names its `TaskReport` subclass."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from gogi.config.model import Config
from gogi.config.registry import TASKS, import_target
from gogi.evaluation.recommendation import ALL_TASKS
from gogi.report.blocks import Section
from gogi.report.verdicts import Verdicts


@dataclass(frozen=True)
class ReportInputs:
    tables: Mapping[str, pd.DataFrame]  # the files of results/tables/, by stem
    config: Config
    token_files: Mapping[str, Path]  # by setting
    placement_text_files: Mapping[str, Path]  # by setting
    model_directory: Path  # results/model, which exists only if the placement or the hierarchy task ran

    def get_recommended_setting(self, task: str = ALL_TASKS) -> str:
        """Return the best setting for `task`. The default, and the fallback, is the run's recommendation."""
        settings = self.tables["recommendation"].set_index("task")["setting"]
        return str(settings.get(task, settings[ALL_TASKS]))


class TaskReport(ABC):
    """A task's contribution to the HTML report and to the closing message."""

    citations: tuple[str, ...] = ()  # the publications of the task's methods

    def __init__(self, inputs: ReportInputs) -> None:
        self.inputs = inputs

    @property
    @abstractmethod
    def title(self) -> str:
        """The title of the page, if this is the run's first task in registry order."""

    @abstractmethod
    def build_summary(self) -> list[tuple[str, str]]:
        """Return the (topic, sentences) pairs that follow the headline."""

    @abstractmethod
    def build_sections(self) -> list[Section]:
        """Return the task's sections, in page order."""

    @abstractmethod
    def format_closing_message(self) -> str:
        """Return the task's plain text for the end of a run, with a trailing newline."""

    def get_verdicts(self) -> Verdicts | None:
        """Return the task's verdicts for the headline, or None if it compares no settings."""
        return None

    def get_seeds(self) -> dict[str, str]:
        """Return the task's random seeds, by purpose."""
        return {}

    def list_data_sources(self) -> list[str]:
        """Return the names of the data that the task read. Those under `credits` in sources.toml are cited."""
        return []


def list_task_names(inputs: ReportInputs) -> list[str]:
    """Return the registered tasks whose tables are all in `inputs.tables`, in registry order."""
    return [name for name, task in TASKS.items() if all(table in inputs.tables for table in task.tables)]


def load_task_reports(inputs: ReportInputs) -> list[TaskReport]:
    """Return a report for each of the tasks in `inputs`, in registry order."""
    return [import_target(TASKS[name].target)(inputs) for name in list_task_names(inputs)]
