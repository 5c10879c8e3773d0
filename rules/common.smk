# The validated config, its plan, and the helpers that all rules share.

import re
from functools import partial
from pathlib import Path

from gogi.cache.downloads.sources import SOURCES_FILE, get_source
from gogi.cache.downloads.urls import get_local_path
from gogi.cache.fingerprint import compute_digest, compute_stage_digest
from gogi.cleaning.load_edit import compute_edit_stage_digest, list_nonlocal_edits
from gogi.config.registry import FINE_TUNER, MODELS, PRETRAINERS, READERS, WSD_TRANSFORMER_TRAINER
from gogi.errors import report_user_errors
from gogi.installation import PACKAGE_ROOT, WORKFLOW_ROOT
from gogi.pipeline import params as stage_params
from gogi.pipeline.commands import SCRIPT_DIRECTORY, build_command, build_shell_prefix
from gogi.pipeline.corpus_size import choose_shard_count, choose_thread_count
from gogi.pipeline.input_table import list_run_inputs
from gogi.pipeline.paths import ResultPaths, ensure_provenance_marker, get_source_inputs
from gogi.pipeline.plan import ExperimentPlan
from gogi.pipeline.run import Run
from gogi.pipeline.targets import list_target_files
from gogi.progress import configure_logging

configure_logging()
with report_user_errors():
    RUN = Run(workflow, config)
    CONFIG = RUN.config
    PLAN = ExperimentPlan(CONFIG)
    RESOURCES = RUN.build_resource_requests()

ENVIRONMENT = str(WORKFLOW_ROOT / "envs" / "gogi.yaml")
encode_params, scale_resource = partial(stage_params.encode_params, RUN.inputs), RESOURCES.scale_resource
shell.prefix(build_shell_prefix(RUN.uses_conda, CONFIG.contact))
RUN.limit_cores()


wildcard_constraints:
    **dict.fromkeys(["setting", "graph", "vectors", "split", "dataset", "lexicon"], "[^/]+"),
    seed=r"\d+",
    replicate=r"\d+",
    purpose="fold|seed",
    shard=r"\d+",
    model="|".join(MODELS),


onstart:
    with report_user_errors():
        RUN.start_jobs()


def label_path(template, **labels):
    """Return the fields of a LabeledPath. A `{graph}` in `template` is that of the label `setting`."""
    path = PLAN.format_path(template, **labels) if "setting" in labels else template.format(**labels)
    return {"path": path, "labels": labels}


def list_edit_roles(edit_pipeline):
    """Return the roles of the user's files that the edits in `edit_pipeline` read."""
    return [role for role in RUN.inputs if role.startswith("edit ") and role.split()[1] in edit_pipeline]


def add_to_report(path, caption, category, **options):
    """Mark an output for `snakemake --report`."""
    return report(path, caption=f"../workflow/captions/{caption}.rst", category=category, **options)


def get_lookup_inputs(edit_pipeline):
    """Return the table that completes the lookup of `edit_pipeline`, if one of its edits may take a lookup."""
    return [ResultPaths.unsampled_senses] if list_nonlocal_edits(edit_pipeline) else []


def get_setting_lookup_inputs(wildcards):
    return get_lookup_inputs(PLAN.edit_pipelines[wildcards.setting])
