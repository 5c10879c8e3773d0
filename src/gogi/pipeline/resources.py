"""The GPU, memory and time that a rule's jobs request. Memory and time grow with each retry."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from gogi.config.model import Config
from gogi.devices.gpus import list_visible_gpus
from gogi.embeddings.transformer.source import EncoderSource
from gogi.pipeline.estimates import Estimate, estimate_pretraining, estimate_training
from gogi.pipeline.slurm import list_partitions
from gogi.pipeline.user_inputs import InputIdentity

ResourceFunction = Callable[[Any, Any, int], int]  # of a job's wildcards, input and attempt
_BASE_ENCODER_BYTES = 1e9


@dataclass(frozen=True)
class ResourceRequests:
    config: Config
    user_inputs: Mapping[str, InputIdentity]
    gpu: dict[str, int | str]  # the resources of a job that can use a GPU

    def scale_resource(
        self, base: float, per_input_mb: float = 0, role: str = "", by_encoder: bool = False
    ) -> ResourceFunction:
        """Return `base` megabytes or minutes, plus `per_input_mb` for the job's inputs and the user's file `role`.

        With `by_encoder`, the amount also grows with the size of the transformer in the input `encoder`.
        """

        def compute_amount(wildcards: Any, input: Any, attempt: int) -> int:
            input_mb = input.size_mb + measure_user_input_mb(self.user_inputs.get(role.format(**wildcards)))
            scale = get_encoder_scale(input.encoder) if by_encoder else 1
            return int(scale * attempt * (base + per_input_mb * input_mb))

        return compute_amount

    def request_training(self, section: str) -> dict[str, Any]:
        """Return the resources for training with the config `hierarchy.{section}`."""
        return self.gpu | _build_resource_functions(
            lambda wildcards, input: estimate_training(
                self.config, section, Path(input.triples), input.size_mb, bool(self.gpu)
            )
        )

    def request_pretraining(self) -> dict[str, ResourceFunction]:
        return _build_resource_functions(
            lambda wildcards, input: estimate_pretraining(
                self.config, wildcards.vectors, Path(input.words), input.size_mb
            )
        )


def get_gpu_resources(device: str, is_local: bool, default_partition: str) -> dict[str, int | str]:
    """Return the resources of a job that can use a GPU. `default_partition` is the user's `slurm_partition`."""
    if device == "cpu":
        return {}
    if is_local:
        return {"gpu": 1} if list_visible_gpus() else {}
    partitions = list_partitions()
    with_gpus = sorted({partition.name for partition in partitions if partition.has_gpus})
    if partitions and not with_gpus and device == "auto":
        return {}
    cluster_defaults = [partition.name for partition in partitions if partition.is_default]
    selected = default_partition.split(",") if default_partition else cluster_defaults
    if with_gpus and set(selected).isdisjoint(with_gpus):
        return {"gpu": 1, "slurm_partition": ",".join(with_gpus)}
    return {"gpu": 1}


@cache
def measure_user_input_mb(identity: InputIdentity | None) -> float:
    """Return the size of a user's file or directory. A downloaded file is among the job's inputs, so it counts as 0."""
    return sum(map(os.path.getsize, identity.list_files())) / 1e6 if identity and not identity.is_url else 0


def get_encoder_scale(encoder_manifests: Sequence[str]) -> float:
    """Return the factor by which the transformer exceeds the size that the rules' own requests allow for."""
    sources = [
        EncoderSource.model_validate_json(path.read_bytes()) for path in map(Path, encoder_manifests) if path.exists()
    ]
    byte_count = sum(file.stat().st_size for source in sources for file in source.directory.rglob("*.safetensors"))
    return max(1, byte_count / _BASE_ENCODER_BYTES)


def _build_resource_functions(compute_estimate: Callable[[Any, Any], Estimate]) -> dict[str, ResourceFunction]:
    return {
        "mem_mb": lambda wildcards, input, attempt: attempt * compute_estimate(wildcards, input).megabytes,
        "runtime": lambda wildcards, input, attempt: attempt * compute_estimate(wildcards, input).minutes,
    }
