"""Encodes texts with a frozen pretrained transformer."""

import threading
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from gogi import progress
from gogi.arrays import FloatArray, normalize_rows
from gogi.devices.token_budget import split_by_token_budget, split_into_fixed_shapes
from gogi.embeddings.transformer.loading import OUT_OF_GPU_MEMORY, build_encoder_error, load_encoder
from gogi.embeddings.transformer.parallel import map_batches
from gogi.errors import GogiError
from gogi.io.formats import NamedArrays
from gogi.text.kana_width import widen_kana
from gogi.text.token_tables import SenseText

# On a CPU, a larger batch has more padding and is no faster per token.
_TOKENS_PER_BATCH = {"cpu": 512, "cuda": 4096}
_PROBE_TEXTS = [
    "to heat a liquid until it bubbles",
    "a small bird that sings at dawn",
    "river, stream",
    "not willing to change one's mind; 「he was stubborn about the price」",
    "液体を泡が出るまで熱する。",
    "朝早くに鳴く小さな鳥",
    "川, 河川",
    "考えを変えようとしないさま。「値段について頑固だ」",
]


class PretrainedEncoder:
    def __init__(self, directory: Path, device: torch.device, force_mean_pooling: bool = False) -> None:
        """See `load_encoder` for the parameters and errors."""
        self.directory, self._tokenizer_lock = directory, threading.Lock()
        self._model = load_encoder(directory, device, force_mean_pooling)
        self.prompt: str = self._model.prompts.get(self._model.default_prompt_name) or ""
        # Also detects an architecture that loads but cannot encode text.
        self.dimensions: int = self._encode_batch(["a"]).shape[1]

    def quantize_layers(self) -> bool:
        """Use 8-bit products from now on, if they are faster and accurate enough here. Returns whether they are."""
        from gogi.embeddings.transformer.quantization import quantize_linear_layers  # imports numba

        is_cpu = self._model.device.type == "cpu"
        return is_cpu and quantize_linear_layers(self._model[0], lambda: self.encode_texts(_PROBE_TEXTS, False))

    @torch.no_grad()
    def load_weights(self, arrays: NamedArrays) -> None:
        """Replace every parameter by its entry in `arrays`, a result of `TrainableEncoder.export_weights`.

        Raises GogiError, and changes nothing, unless `arrays` has exactly the parameters' names and shapes.
        """
        parameters = dict(self._model.named_parameters())
        expected = {(name, tuple(parameter.shape)) for name, parameter in parameters.items()}
        if mismatches := expected ^ {(name, array.shape) for name, array in arrays.items()}:
            message = f"the fine-tuned weights do not match this encoder's parameters, such as `{min(mismatches)[0]}`."
            raise GogiError(f"{message} Retrain the model.", self.directory)
        for name, parameter in parameters.items():
            parameter.copy_(torch.tensor(arrays[name]))

    def encode_senses(self, senses: Sequence[SenseText]) -> FloatArray:
        """Return (senses, 2, dimensions): the vectors of the lemmas and of the definition of each of `senses`."""
        texts = [text for sense in senses for text in (sense.lemma_text, sense.definition)]
        return self.encode_texts(texts).reshape(len(senses), 2, self.dimensions)

    def encode_texts(
        self, texts: Sequence[str], reports_progress: bool = True, fixed_shapes: bool = False
    ) -> FloatArray:
        """Return (texts, dimensions): a unit vector for each of `texts`. A blank text has the zero vector.

        With `fixed_shapes`, the rounding of a vector does not depend on the other texts: see `split_into_fixed_shapes`.
        """
        texts = list(map(widen_kana, texts))
        unique_texts = sorted({text for text in texts if text.strip()})
        token_counts = self._count_tokens(unique_texts)
        # Longest first, so that a batch's first text gives its padded length.
        order = sorted(np.flatnonzero(token_counts).tolist(), key=lambda index: -token_counts[index])
        lengths, max_tokens = [token_counts[index] for index in order], _TOKENS_PER_BATCH[self._model.device.type]
        if fixed_shapes:
            batches = [[order[row] for row in rows] for rows in split_into_fixed_shapes(lengths, max_tokens)]
        else:
            batches = [order[span] for span in split_by_token_budget(lengths, max_tokens)]
        matrix, encoded_count = np.zeros((len(unique_texts) + 1, self.dimensions), np.float32), 0
        text_batches = [[unique_texts[index] for index in batch] for batch in batches]
        with map_batches(self._encode_batch, text_batches, self._model.device) as results:
            for batch, vectors in zip(batches, results, strict=True):
                matrix[batch], encoded_count = vectors, encoded_count + len(batch)
                if reports_progress and encoded_count < len(order):
                    progress.update("encoding texts with the transformer", encoded_count, len(order))
        row_indices = {text: index for index, text in enumerate(unique_texts)}
        return normalize_rows(matrix)[[row_indices.get(text, -1) for text in texts]]

    def _count_tokens(self, texts: list[str]) -> list[int]:
        if not texts:
            return []
        prompted_texts = [self.prompt + text for text in texts]
        encoded = self._model.tokenizer(prompted_texts, truncation=True, max_length=self._model.max_seq_length)
        return [len(token_ids) for token_ids in encoded["input_ids"]]

    def _encode_batch(self, texts: list[str]) -> FloatArray:
        from sentence_transformers.util import batch_to_device

        try:
            with self._tokenizer_lock:
                features = self._model.preprocess(texts, prompt=self.prompt or None)
            with torch.inference_mode():
                embeddings = self._model(batch_to_device(features, self._model.device))["sentence_embedding"]
        except torch.OutOfMemoryError:
            raise GogiError(OUT_OF_GPU_MEMORY) from None
        except Exception as error:  # each architecture raises its own exception types
            raise build_encoder_error(error, self.directory) from None
        vectors: FloatArray = embeddings[:, : self._model.truncate_dim].float().cpu().numpy()
        if not (is_finite := np.isfinite(vectors).all(axis=1)).all():
            message = f"this encoder outputs NaN or infinity for {texts[is_finite.argmin()][:40]!r}."
            raise GogiError(f"{message} Its weights are corrupt: download it again.", self.directory)
        return vectors
