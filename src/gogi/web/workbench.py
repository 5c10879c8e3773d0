"""What the web app has loaded from a run. Each part is loaded on first use, and again after the run changes."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from gogi import api
from gogi.cache.run_manifest import MANIFEST_NAME
from gogi.config.load import load_config
from gogi.inference.audit import Finding, read_audit
from gogi.inference.catalog import Catalog
from gogi.inference.disambiguator import Disambiguator
from gogi.inference.searcher import Searcher
from gogi.inference.trained_model import TrainedModel
from gogi.review.session import Review


class Workbench:
    def __init__(self, results_directory: Path, config_files: list[Path], decisions_path: Path) -> None:
        self.results_directory, self.config_files, self.decisions_path = results_directory, config_files, decisions_path
        self.config = load_config(config_files)
        self._findings: list[Finding] | None = None

    @cached_property
    def catalog(self) -> Catalog:
        return Catalog(self.results_directory)

    @cached_property
    def searcher(self) -> Searcher:
        return api.load_searcher(self.results_directory, configs=self.config_files)

    @cached_property
    def placement_model(self) -> TrainedModel:
        return api.load_model(self.results_directory / "model", configs=self.config_files)

    @cached_property
    def disambiguator(self) -> Disambiguator:
        return api.load_disambiguator(self.results_directory / "wsd" / "model", configs=self.config_files)

    @cached_property
    def review(self) -> Review:
        return Review(self.catalog, self.decisions_path)

    def get_findings(self) -> list[Finding] | None:
        """Return None until the run has been audited."""
        if self._findings is None:
            self._findings = read_audit(self.results_directory)
        return self._findings


class WorkbenchProvider:
    def __init__(self, results_directory: Path, config_files: list[Path], decisions_path: Path) -> None:
        self._arguments, self._lock = (results_directory, config_files, decisions_path), threading.Lock()
        self._signature, self._workbench = self._read_signature(), Workbench(*self._arguments)

    @contextmanager
    def acquire_workbench(self) -> Iterator[Workbench]:
        """Yield the current run's workbench to one thread at a time, as the tokenizers are not thread-safe."""
        with self._lock:
            if (signature := self._read_signature()) != self._signature:
                self._signature, self._workbench = signature, Workbench(*self._arguments)
            yield self._workbench

    def get_workbench(self) -> Workbench:
        """For long work, which uses only the workbench's paths."""
        with self.acquire_workbench() as workbench:
            return workbench

    def _read_signature(self) -> tuple[int, int] | None:
        """A run replaces its manifest when it starts and when it ends."""
        path = self._arguments[0] / MANIFEST_NAME
        return (path.stat().st_ino, path.stat().st_mtime_ns) if path.exists() else None
