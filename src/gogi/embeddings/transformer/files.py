"""The files of a pretrained encoder: which are needed, whether they are safe to load, and their digest."""

import json
from pathlib import Path, PurePosixPath
from typing import Any

from gogi.cache.content_hash import compute_content_hash
from gogi.cache.fingerprint import compute_digest
from gogi.errors import GogiError

# Configuration, vocabularies and weights. Excludes pickles, code, documentation and other runtimes' exports.
FILE_PATTERNS = ["*.json", "*.txt", "*.model", "*.spm", "*.codes", "*.tiktoken", "*.jinja", "*.safetensors"]
DEFAULT_POOLING_DIRECTORY = "1_Pooling"
_MODULES_WITH_WEIGHTS = ("Transformer", "Dense", "LayerNorm", "WeightedLayerPooling")
_SUPPORTED_MODULES = (*_MODULES_WITH_WEIGHTS, "Pooling", "Normalize", "Dropout")


def read_config(path: Path) -> dict[str, Any]:
    """Return the JSON object in `path`, or an empty one if there is no such file."""
    config: dict[str, Any] = _read_json(path, dict)
    return config


def list_modules(directory: Path) -> list[tuple[str, str]]:
    """Return the class name and subdirectory of each sentence-transformers module in `directory`.

    Raises GogiError if `modules.json` names any other class, or a path outside `directory`.
    """
    path = directory / "modules.json"
    if not path.is_file():
        return [("Transformer", ""), ("Pooling", DEFAULT_POOLING_DIRECTORY)]
    modules = []
    for module in _read_json(path, list):
        if not isinstance(module, dict) or not all(isinstance(module.get(key), str) for key in ("type", "path")):
            raise GogiError("each module needs a `type` and a `path`. Download the encoder again.", path)
        class_name, subdirectory = module["type"].rpartition(".")[2], PurePosixPath(module["path"])
        if not module["type"].startswith("sentence_transformers.") or class_name not in _SUPPORTED_MODULES:
            raise GogiError(
                f"the module type `{module['type']}` is not supported, and gogi runs no code from an encoder. "
                f"Use an encoder built from sentence-transformers' {', '.join(_SUPPORTED_MODULES)}.",
                path,
            )
        if subdirectory.is_absolute() or ".." in subdirectory.parts:
            raise GogiError(f"the module path `{subdirectory}` is outside the encoder. Correct it.", path)
        modules.append((class_name, "/".join(subdirectory.parts)))
    if not modules or modules[0][0] != "Transformer":
        raise GogiError("the first module must be a Transformer. Use another encoder.", path)
    return modules


def validate_encoder_files(directory: Path) -> None:
    """Raise GogiError unless the encoder loads from safetensors files in `directory`, with no code of its own."""
    for class_name, subdirectory in list_modules(directory):
        module_directory = directory / subdirectory
        if class_name == "Transformer":
            _validate_transformer_files(module_directory)
        elif class_name in _MODULES_WITH_WEIGHTS:
            # sentence-transformers would fall back to unpickling pytorch_model.bin.
            _require_safetensors(module_directory, "model.safetensors")


def compute_encoder_digest(directory: Path) -> str:
    """Return a digest of the relative paths and contents of the loadable files in `directory`."""
    module_directories = {directory, *(directory / subdirectory for _, subdirectory in list_modules(directory))}
    paths = [path for parent in module_directories for pattern in FILE_PATTERNS for path in parent.glob(pattern)]
    visible_files = [path for path in paths if path.is_file() and not path.name.startswith(".")]
    return compute_digest(
        {path.relative_to(directory).as_posix(): compute_content_hash(path) for path in visible_files}
    )


def _validate_transformer_files(directory: Path) -> None:
    if (directory / "adapter_config.json").exists():
        message = "this is a PEFT adapter. Merge it into its base model with `merge_and_unload`, and save that."
        raise GogiError(message, directory)
    if not (config := read_config(directory / "config.json")):
        raise GogiError("config.json is missing. Use the directory that `save_pretrained` wrote.", directory)
    weight_map = read_config(directory / "model.safetensors.index.json").get("weight_map", {})
    file_names = set(weight_map.values())
    if config.get("transformers_weights"):
        file_names.add(config["transformers_weights"])
    for file_name in sorted(file_names) or ["model.safetensors"]:
        _require_safetensors(directory, file_name)
    for path in [directory / "config.json", *directory.glob("sentence_*_config.json")]:
        _reject_external_references(read_config(path), path)


def _reject_external_references(config: dict[str, Any], path: Path) -> None:
    for key, value in config.items():
        # An `attn_implementation` of the form owner/name is a repository of kernels, which transformers imports.
        is_remote_kernel = key.endswith("_implementation") and "/" in str(value)
        if is_remote_kernel or (value and key in ("tokenizer_name_or_path", "gguf_file", "use_kernels")):
            raise GogiError(f"`{key}: {value}` loads code or data from outside the encoder. Remove this key.", path)
        if isinstance(value, dict):
            _reject_external_references(value, path)


def _require_safetensors(directory: Path, file_name: str) -> None:
    if not (file_name.endswith(".safetensors") and (directory / file_name).is_file()):
        raise GogiError(
            f"`{file_name}` is missing or is not a safetensors file, and gogi does not unpickle weights. Download the "
            "encoder again or, if you trust it, convert it with `SentenceTransformer(NAME).save(DIRECTORY)`.",
            directory,
        )


def _read_json(path: Path, expected_type: type) -> Any:
    if not path.is_file():
        return expected_type()
    try:
        value = json.loads(path.read_bytes())
    except ValueError as error:
        message = f"invalid JSON ({error}). Correct it, or download the encoder again."
        raise GogiError(message, path, getattr(error, "lineno", None)) from None
    if not isinstance(value, expected_type):
        raise GogiError(f"expected a JSON {expected_type.__name__}. Download the encoder again.", path)
    return value
