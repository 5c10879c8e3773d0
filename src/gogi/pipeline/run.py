"""The life cycle of a run: its config and inputs, its lock, its supervisor, its manifest and its saved copy."""

import atexit
import json
import logging
import sys
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, nullcontext, suppress
from pathlib import Path
from typing import Any

from gogi.cache import run_manifest as manifest
from gogi.cache.artifact_cache import acquire_run_lock
from gogi.cache.downloads.gensim_package import ensure_gensim
from gogi.cache.downloads.sources import fetch_package, get_source
from gogi.cache.output_hashes import HASH_DIRECTORY, find_damaged_outputs
from gogi.config.load import load_config
from gogi.config.model import Config
from gogi.devices.gpus import configure_gpu_sharing
from gogi.devices.hardware import count_usable_cores
from gogi.errors import ERROR_PREFIX, GogiError
from gogi.io.run_token import exit_if_run_ended, get_token_path
from gogi.pipeline.output_guard import write_input_list
from gogi.pipeline.paths import ResultPaths
from gogi.pipeline.resources import ResourceRequests, get_gpu_resources
from gogi.pipeline.saved_runs.saving import save_run
from gogi.pipeline.supervisor import supervise_jobs
from gogi.pipeline.terminal.messages import format_saved_run
from gogi.pipeline.user_inputs import InputIdentity, identify_inputs

_DEFAULT_RATE_LIMIT = (100, 1)  # Snakemake's, in jobs and seconds. A local run does not reach it
logger = logging.getLogger(__name__)


class Run:
    """One Snakemake process. `workflow` is Snakemake's object of that name, and `overrides` its `config`."""

    def __init__(self, workflow: Any, overrides: Mapping[str, Any]) -> None:
        self._workflow, self._results = workflow, Path("results").absolute()
        self._exit_stack, self._has_started = ExitStack(), False
        self._other_jobs: list[manifest.JobRecord] = []  # still current, but outside this run's targets
        self._requested_name: str | None = None
        self._config_files: list[Path] = []
        if workflow.is_main_process:
            atexit.register(self._finish_run)
        else:
            exit_if_run_ended()
            _keep_incomplete_markers()
        if not workflow.is_main_process and (token := get_token_path()):
            # A cluster job evaluates the Snakefile again, perhaps hours after the user has edited the config.
            snapshot = json.loads(token.read_bytes())
            self.config = Config.model_validate(snapshot["config"])
            self.inputs = {role: InputIdentity(*fields) for role, fields in snapshot["inputs"].items()}
        else:
            workflow_root = Path(workflow.basedir)
            layers = [file for file in (workflow_root / "config.yaml", Path("config.yaml")) if file.is_file()]
            config = load_config([*layers, *workflow.overwrite_configfiles], overrides, workflow_root)
            # The rules never see the name, so that a change to it reruns no job.
            self._requested_name, self.config = config.run_name, config.model_copy(update={"run_name": None})
            self.inputs = identify_inputs(self.config)
            self._config_files = [*layers, *map(Path, workflow.overwrite_configfiles)]
            if workflow.is_main_process:
                self._remove_damaged_outputs()

    @property
    def is_local(self) -> bool:
        """The executor is unknown until the run starts, but every cluster executor requires --jobs."""
        return bool(self._workflow.is_main_process and self._workflow.resource_settings.nodes is None)

    @property
    def uses_conda(self) -> bool:
        return any(method.name.lower() == "conda" for method in self._workflow.deployment_settings.deployment_method)

    def build_resource_requests(self) -> ResourceRequests:
        partition = self._workflow.resource_settings._parsed_default_resources.get("slurm_partition").raw or ""
        # A cluster job's own Snakemake process gets its resources from the main process.
        has_local_gpus = self.is_local or not self._workflow.is_main_process
        gpu = get_gpu_resources(self.config.device, has_local_gpus, str(partition).strip("'\""))
        return ResourceRequests(self.config, self.inputs, gpu)

    def limit_cores(self) -> None:
        """Snakemake would run eight jobs on two cores if asked to, with four times the memory and no faster."""
        if self.is_local and self._workflow.resource_settings.cores:
            self._workflow.register_resource("_cores", min(self._workflow.cores, count_usable_cores()))

    def start_jobs(self) -> None:
        """Call this before the first job. A dry run, or a run with no job to do, does not."""
        if self._workflow.local_exec and (self.config.hierarchy.models or self.config.transformer.name):
            configure_gpu_sharing(self.config.device, self.config.jobs_per_gpu)
        cache_directory = self._results / "store"
        self._exit_stack.enter_context(acquire_run_lock(cache_directory))
        snapshot = {"config": self.config.model_dump(mode="json"), "inputs": self.inputs}
        slurm_job_name = getattr(self._workflow.scheduler._executor, "run_uuid", None)
        self._exit_stack.enter_context(supervise_jobs(cache_directory, snapshot, slurm_job_name))
        for temporary_file in self._results.rglob(".*.tmp"):  # of killed jobs
            if not temporary_file.is_relative_to(self._results / manifest.SAVED_RUNS_DIRECTORY):
                temporary_file.unlink(missing_ok=True)
        self._remove_default_rate_limit()
        self._restore_download_cache()
        self._begin_manifest()
        self._write_timing_list()
        input_files = [Path(file) for identity in self.inputs.values() for file in identity.list_files()]
        write_input_list(self._results, [*self._config_files, *input_files])

    def save_results(self) -> None:
        """If this is a full run and all its jobs are done, save its results and print their name."""
        workflow, dag = self._workflow, self._workflow.dag
        if not (workflow.is_main_process and self._is_full_run) or any(dag.needrun_jobs()):
            return
        if workflow.touch or workflow.remote_execution_settings.immediate_submit:  # these count unrun jobs as done
            return
        try:
            name, is_new = save_run(self._results, self.config, self._requested_name)
        except OSError as error:
            print(f"{ERROR_PREFIX}the run finished but was not saved: {error}. Fix that and rerun.", file=sys.stderr)
        else:
            print(format_saved_run(name, is_new, self._requested_name), flush=True)

    def _remove_damaged_outputs(self) -> None:
        """Move away each result that differs from what its job wrote, so that Snakemake plans that job again."""
        if not HASH_DIRECTORY.is_dir():
            return
        is_dry_run = self._workflow.output_settings.dryrun
        # While another run is active, a file can be newer than its record. That run's lock stops this one later.
        with (
            suppress(GogiError, PermissionError),
            nullcontext() if is_dry_run else acquire_run_lock(self._results / "store"),
        ):
            if not (damaged := find_damaged_outputs()):
                return
            names = ", ".join(dict.fromkeys(str(file) for files in damaged.values() for file in files))
            if is_dry_run:
                logger.warning(f"missing or changed since they were written, so a run will rebuild them: {names}")
                return
            manifest.move_to_outdated(self._results, [output.relative_to("results") for output in damaged])
            logger.warning(f"rebuilding results that are missing or changed (see results/outdated/): {names}")

    def _remove_default_rate_limit(self) -> None:
        """Under a rate limit, each finished job adds one scheduler pass per second to the rest of the run."""
        scheduler = self._workflow.scheduler
        limiter = scheduler.job_rate_limiter
        if self.is_local and limiter and (limiter.max_jobs, limiter.timespan) == _DEFAULT_RATE_LIMIT:
            scheduler.job_rate_limiter = None

    def _write_timing_list(self) -> None:
        """List the timing files of this run's jobs. Their directory also holds those of earlier configs."""
        path = Path(ResultPaths.timing_list)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(f"{job.benchmark}\n" for job in self._workflow.dag.jobs if job.benchmark), "utf-8")

    @property
    def _is_full_run(self) -> bool:
        return any(job.rule.name == "all" for job in self._workflow.dag.jobs)

    def _write_manifest(self) -> None:
        dag = self._workflow.dag
        current_jobs = [job for job in dag.jobs if dag.finished(job) or not dag.needrun(job)]
        manifest.write_manifest(self._results, [*self._other_jobs, *_build_job_records(current_jobs)])

    def _begin_manifest(self) -> None:
        dag = self._workflow.dag
        records = _build_job_records(dag.jobs)
        planned = [path for record in _build_job_records(dag.needrun_jobs()) for path in record.outputs]
        targeted = {path for record in records for path in record.outputs}
        retained = []
        with suppress(GogiError) if self._is_full_run else nullcontext():  # a full run replaces a corrupt manifest
            retained = manifest.remove_dependents(manifest.read_manifest(self._results) or [], planned)
        if self._is_full_run:
            self._other_jobs = [
                job for job in retained if job.outputs == [manifest.AUDIT_TABLE] and targeted >= {*job.inputs}
            ]
            if moved := manifest.move_stale_outputs(self._results, [*records, *self._other_jobs]):
                logger.warning(
                    f"moved to results/outdated/, as this run does not write them: {', '.join(map(str, moved))}"
                )
        else:
            self._other_jobs = [record for record in retained if targeted.isdisjoint(record.outputs)]
        self._write_manifest()
        self._has_started = True

    def _restore_download_cache(self) -> None:
        """Restore what was deleted from the user's cache after its `fetch` job, as compute nodes can be offline."""
        ensure_gensim()
        dag = self._workflow.dag
        for job in dag.jobs:
            if job.rule.name == "fetch" and not dag.needrun(job) and any(map(dag.needrun, dag.depending[job])):
                fetch_package(get_source(job.wildcards.archive))

    def _finish_run(self) -> None:
        workflow = self._workflow
        with self._exit_stack:
            if self._has_started:
                self._write_manifest()
            elif workflow.scheduler and not workflow.dryrun and not len(workflow.dag):
                # With nothing to be done, Snakemake calls no handler, but it has found the targets current.
                with suppress(GogiError, OSError), acquire_run_lock(self._results / "store"):
                    if self._is_full_run or (self._results / manifest.MANIFEST_NAME).exists():
                        self._begin_manifest()
                        self.save_results()


def _build_job_records(jobs: Iterable[Any]) -> list[manifest.JobRecord]:
    def list_result_paths(files: Iterable[Any]) -> list[str]:
        paths = (str(file) for file in files if not file.is_ancient)
        return [path.removeprefix("results/") for path in paths if path.startswith("results/")]

    records = (manifest.JobRecord(list_result_paths(job.input), list_result_paths(job.output)) for job in jobs)
    return [record for record in records if record.outputs not in ([], ["checked"])]  # a rule of the first run only


def _keep_incomplete_markers() -> None:
    """Leave it to the main process to mark a cluster job's outputs complete.

    Only that process records a job's parameters. If it is killed first, outputs that the job had marked complete
    would be trusted under the parameters of an earlier run.
    """
    from snakemake.persistence import PersistenceBase

    async def skip_marking(self: Any, job: Any) -> None:
        pass

    PersistenceBase.finished = skip_marking
