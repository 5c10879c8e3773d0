"""Loads an encoder from a local directory through sentence-transformers, and validates it."""

import logging
import re
from pathlib import Path
from typing import Any

import torch

from gogi.devices.hardware import has_bfloat16
from gogi.embeddings.transformer.files import (
    DEFAULT_POOLING_DIRECTORY,
    list_modules,
    read_config,
    validate_encoder_files,
)
from gogi.embeddings.transformer.source import CONFIG_KEYS, MISSING_LIBRARY
from gogi.errors import GogiError

MAX_TOKENS = 128
OUT_OF_GPU_MEMORY = "out of GPU memory. Reduce `jobs_per_gpu`, or use a smaller encoder."
_LOCAL_ONLY = {"local_files_only": True, "trust_remote_code": False}


def load_encoder(
    directory: Path, device: torch.device, force_mean_pooling: bool = False, force_float32: bool = False
) -> Any:
    """Return the SentenceTransformer in `directory`, with no network access.

    `force_mean_pooling` ignores the encoder's own modules and prompts, for models that were trained that way.
    The weights are bfloat16 if `device` supports it, unless `force_float32`.
    Raises GogiError if the encoder cannot be loaded, or its weights or tokenizer do not match its config.
    """
    try:
        import sentence_transformers  # noqa: F401
        from transformers import AutoTokenizer
        from transformers.utils import logging as transformers_logging
    except ImportError:
        raise GogiError(MISSING_LIBRARY) from None
    transformers_logging.set_verbosity_error()
    transformers_logging.disable_progress_bar()
    logging.getLogger("sentence_transformers").setLevel(logging.ERROR)

    validate_encoder_files(directory)
    transformer_directory = directory / list_modules(directory)[0][1]
    try:
        # sentence-transformers loads the tokenizer through AutoProcessor, which discards the cause of a failure.
        AutoTokenizer.from_pretrained(transformer_directory, **_LOCAL_ONLY)
        # Loading draws random numbers for unused parameters, which must not affect the caller.
        with torch.random.fork_rng(devices=[]):
            encoder = _build_encoder(directory, device, force_mean_pooling, force_float32)
            _validate_weights(encoder[0].model, transformer_directory)
        _validate_tokenizer(encoder.tokenizer, encoder[0].model, transformer_directory)
    except GogiError:
        raise
    except Exception as error:  # each architecture and tokenizer raises its own exception types
        raise build_encoder_error(error, directory) from None

    tokenizer = encoder.tokenizer
    if tokenizer.pad_token is None:  # as in GPT-2; padding is masked, so any token serves
        tokenizer.pad_token = tokenizer.eos_token or tokenizer.unk_token or tokenizer.convert_ids_to_tokens(0)
    configured_length = MAX_TOKENS if force_mean_pooling else encoder.max_seq_length
    encoder.max_seq_length = min(MAX_TOKENS, configured_length, _count_positions(encoder[0].model))
    return encoder.eval()


def build_encoder_error(error: Exception, directory: Path) -> GogiError:
    """Return a GogiError that names `directory`, the cause of a library's `error`, and the fix."""
    reason = " ".join(str(error).split())[:400]
    if isinstance(error, ImportError):
        message = f"this encoder requires a package that is not installed ({reason}). Install it."
    elif type(error).__name__ == "SafetensorError":
        message = f"the weights file is truncated or corrupt ({reason}). Download the encoder again."
    elif "trust_remote_code" in reason or "custom code" in reason:
        message = "this encoder requires its own Python code, which gogi does not run. Use another encoder."
    else:
        message = (
            f"this encoder is unusable ({type(error).__name__}: {reason}). Check that its config, tokenizer and "
            f"weights are complete, or set {CONFIG_KEYS} to another text encoder."
        )
    return GogiError(message, directory)


def _build_encoder(directory: Path, device: torch.device, force_mean_pooling: bool, force_float32: bool) -> Any:
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import Pooling, Transformer

    model_kwargs = {
        "use_safetensors": True,
        "dtype": torch.bfloat16 if not force_float32 and has_bfloat16(device) else torch.float32,
        "ignore_mismatched_sizes": True,  # _validate_weights reports them by name
    }
    if force_mean_pooling:
        transformer = Transformer(
            str(directory),
            model_kwargs=model_kwargs | _LOCAL_ONLY,
            processor_kwargs=dict(_LOCAL_ONLY),
            config_kwargs=dict(_LOCAL_ONLY),
            modality_config={"text": {"method": "forward", "method_output_name": "last_hidden_state"}},
            module_output_name="token_embeddings",
        )
        pooling = Pooling(transformer.get_embedding_dimension(), "mean")
        return SentenceTransformer(modules=[transformer, pooling], device=str(device), **_LOCAL_ONLY)

    encoder = SentenceTransformer(str(directory), device=str(device), model_kwargs=model_kwargs, **_LOCAL_ONLY)
    if not (directory / "modules.json").is_file():
        # Without modules.json, sentence-transformers ignores the pooling and prompt files.
        if (directory / DEFAULT_POOLING_DIRECTORY / "config.json").is_file():
            encoder[1] = Pooling.load(str(directory), subfolder=DEFAULT_POOLING_DIRECTORY, local_files_only=True)
        config = read_config(directory / "config_sentence_transformers.json")
        encoder.prompts = config.get("prompts", {})
        encoder.default_prompt_name = config.get("default_prompt_name")
    return encoder


def _validate_weights(model: Any, directory: Path) -> None:
    """transformers initializes missing parameters randomly, and sentence-transformers does not report them."""
    _, loading_info = type(model).from_pretrained(
        directory,
        config=model.config,
        dtype="auto",
        use_safetensors=True,
        ignore_mismatched_sizes=True,
        output_loading_info=True,
        **_LOCAL_ONLY,
    )
    # Unexpected tensors are normally a task head. Further layers of the model itself mean that the config is wrong.
    layer_patterns = {re.sub(r"\d+", "N", name) for name, _ in model.named_parameters()}
    unexpected_names = [name.removeprefix(f"{model.base_model_prefix}.") for name in loading_info["unexpected_keys"]]
    names_by_error = {
        # The pooler is a classification layer, which token pooling does not use.
        "are missing": [name for name in loading_info["missing_keys"] if not name.startswith("pooler.")],
        "have another shape": [name for name, *_ in loading_info["mismatched_keys"]],
        "belong to extra layers": [name for name in unexpected_names if re.sub(r"\d+", "N", name) in layer_patterns],
    }
    for error, names in names_by_error.items():
        if names:
            raise GogiError(
                f"the weights do not match config.json: {len(names)} tensors {error}, such as `{min(names)}`. "
                "Download the encoder again, or save it with `save_pretrained`.",
                directory,
            )


def _validate_tokenizer(tokenizer: Any, model: Any, directory: Path) -> None:
    """Without vocabulary files, transformers builds a tokenizer that maps every word to the unknown token."""
    vocabulary = tokenizer.get_vocab()
    token_ids = [vocabulary[token] for token in vocabulary.keys() - {*tokenizer.all_special_tokens, "▁"}]
    if not token_ids:
        message = "the tokenizer has no vocabulary. Add the encoder's tokenizer files, such as tokenizer.json."
        raise GogiError(message, directory)
    embedding_count = getattr(model.config, "vocab_size", None)
    if embedding_count and max(token_ids) >= embedding_count:
        raise GogiError(
            f"the tokenizer has token ids up to {max(token_ids):,}, but the model has {embedding_count:,} embeddings. "
            "Use the tokenizer files that belong to these weights.",
            directory,
        )


def _count_positions(model: Any) -> int:
    """Return the longest input that the position embeddings allow, or MAX_TOKENS if they set no limit."""
    position_count = getattr(model.config, "max_position_embeddings", None) or 0
    if position_count <= 0:
        return MAX_TOKENS
    # RoBERTa and MPNet number positions from padding_idx + 1.
    padding_index = getattr(getattr(model, "embeddings", None), "padding_idx", None)
    return int(position_count if padding_index is None else position_count - padding_index - 1)
