"""Runs Snakemake in a subprocess, and reports which jobs it planned and which it computed."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from dataclasses import dataclass

import psutil
from examples import ROOT

# Overrides that reduce the sample preset to a few seconds per stage.
QUICK = {
    "cleaning": {"run": ["B1234", "B12345"]},
    "tokenizer": {"name": "mecab"},
    "placement": {"folds": 0},
    "wsd": {"datasets": []},
    "vectors": {"run": ["glove"]},
    "hierarchy": {"init": {"epochs": 3}, "joint": {"epochs": 2}, "export": False},
}
RUN_TIMEOUT_SECONDS = 2500


@dataclass
class RunResult:
    status: int
    output: str
    job_logs: dict  # the text of each log that this run wrote, by job name
    snakemake_log: str  # empty after a dry run

    def list_computed_jobs(self, rule=None):
        """List the jobs, of `rule` or of any rule, that had a miss in the artifact cache."""
        names = [name for name, text in self.job_logs.items() if re.search("^computing ", text, re.MULTILINE)]
        return sorted(name for name in names if rule in (None, name.partition("/")[0]))

    def count_planned_jobs(self):
        """Return the number of jobs that Snakemake planned, by rule."""
        table = (self.snakemake_log + self.output).partition("Job stats:")[2].partition("\ntotal")[0]
        return {rule: int(count) for rule, count in re.findall(r"^(\w+) +(\d+)$", table, re.MULTILINE)}


class SnakemakeProcess(subprocess.Popen):
    """A process in `directory` that knows which logs were there before it started."""

    def __init__(self, command, directory, **options):
        self.directory = directory
        self._earlier_logs = self._list_log_versions()
        super().__init__(command, cwd=directory, **options)

    def _list_log_versions(self):
        paths = [*self.directory.glob("results/logs/**/*.log"), *self.directory.glob(".snakemake/log/*.log")]
        return {(path, path.stat().st_mtime_ns) for path in paths}

    def read_new_logs(self, subdirectory):
        """Return the logs in `subdirectory` that changed since the start, by relative path without the suffix."""
        root = self.directory / subdirectory
        paths = [path for path, _ in self._list_log_versions() - self._earlier_logs if path.is_relative_to(root)]
        return {str(path.relative_to(root).with_suffix("")): path.read_text("utf-8", "replace") for path in paths}


def merge_configs(base, override):
    """Merge nested dictionaries. Any other value in `override` replaces that in `base`."""
    if isinstance(base, dict) and isinstance(override, dict):
        return base | {key: merge_configs(base.get(key), value) for key, value in override.items()}
    return override


def copy_checkout(directory):
    """Copy the checkout into `directory`, so that a test can change its code."""
    for name in ("src", "rules", "workflow", "presets", "profiles", "resources", "envs"):
        shutil.copytree(ROOT / name, directory / name)
    for name in ("Snakefile", "config.yaml"):
        shutil.copy(ROOT / name, directory)
    return directory


def start_snakemake(directory, *arguments, config=None, presets=(), wrapper=(), environment=None, stdout=None):
    """Start the sample preset in `directory`, overridden by `presets` and then by `config`.

    If `directory` is a checkout, its own code runs. `wrapper` is a command prefix, and `stdout` replaces the pipe.
    """
    checkout = directory if (directory / "Snakefile").exists() else ROOT
    (directory / "custom.yaml").write_text(json.dumps(config or {}, indent=1))
    preset_files = [checkout / "presets" / f"{name}.yaml" for name in ("sample", *presets)]
    options = ["-s", checkout / "Snakefile", "--cores", "8", "--configfile", *preset_files, "custom.yaml"]
    variables = {"PYTHONPATH": str(checkout / "src"), "XDG_CACHE_HOME": str(directory / "cache")}
    return SnakemakeProcess(
        [*wrapper, sys.executable, "-m", "snakemake", *arguments, *options],
        directory,
        env=os.environ | variables | (environment or {}),
        stdout=stdout or subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background shell ignores SIGINT
    )


def wait_for_run(process):
    output, _ = process.communicate(timeout=RUN_TIMEOUT_SECONDS)
    snakemake_log = "".join(process.read_new_logs(".snakemake/log").values())
    return RunResult(process.returncode, output or "", process.read_new_logs("results/logs"), snakemake_log)


def run_snakemake(directory, *arguments, config=None, presets=(), **options):
    return wait_for_run(start_snakemake(directory, *arguments, config=config, presets=presets, **options))


def wait_until(condition, timeout=300):
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, f"the condition was still false after {timeout} s"
        time.sleep(0.01)
    return value


def replace_keeping_size_and_mtime(path, old, new):
    status, content = path.stat(), path.read_bytes()
    assert old.encode() in content
    path.write_bytes(content.replace(old.encode(), new.encode()))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert path.stat().st_size == status.st_size


def list_job_processes(directory):
    """List the stage scripts that are running in `directory`."""
    processes = psutil.process_iter(["cwd", "cmdline"])
    in_directory = [process for process in processes if process.info["cwd"] == str(directory)]
    return [process for process in in_directory if "workflow/scripts/" in "".join(process.info["cmdline"][1:2])]
