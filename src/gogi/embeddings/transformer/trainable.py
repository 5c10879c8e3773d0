"""A pretrained transformer in float32, whose encodings have gradients."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from gogi.devices.precision import use_mixed_precision
from gogi.embeddings.transformer.loading import load_encoder
from gogi.io.formats import NamedArrays
from gogi.text.kana_width import widen_kana
from gogi.text.token_tables import SenseText

_TEXTS_PER_FORWARD_PASS = 64


class TokenizedSenses(NamedTuple):
    chunks: list[dict[str, Any]]  # the transformer's inputs: distinct texts, grouped by length to limit padding
    rows: Tensor  # (senses, 2): the index of the lemmas and of the definition among the chunks' texts
    has_text: Tensor  # (senses, 2)


class TrainableEncoder(nn.Module):
    """In evaluation mode, this computes the vectors of `PretrainedEncoder.encode_senses`."""

    def __init__(self, directory: Path, device: torch.device) -> None:
        """See `load_encoder` for the parameters and errors."""
        super().__init__()
        self.device = device
        self.model = load_encoder(directory, device, force_float32=True)

    def tokenize_senses(self, senses: Sequence[SenseText]) -> TokenizedSenses:
        pairs = [(sense.lemma_text, sense.definition) for sense in senses]
        # A blank text is replaced, because a sequence of no tokens is invalid. `forward` zeroes its vector.
        inputs = [[widen_kana(text) if text.strip() else "a" for text in pair] for pair in pairs]
        texts = sorted({text for pair in inputs for text in pair}, key=lambda text: (len(text), text))
        row_by_text = {text: row for row, text in enumerate(texts)}
        starts = range(0, len(texts), _TEXTS_PER_FORWARD_PASS)
        return TokenizedSenses(
            [self._tokenize_texts(texts[start : start + _TEXTS_PER_FORWARD_PASS]) for start in starts],
            torch.tensor([[row_by_text[text] for text in pair] for pair in inputs], device=self.device),
            torch.tensor([[bool(text.strip()) for text in pair] for pair in pairs], device=self.device),
        )

    def forward(self, senses: TokenizedSenses) -> Tensor:
        """Return (senses, 2, dimensions) unit vectors in float32. A blank text has the zero vector."""
        with use_mixed_precision(self.device):
            embeddings = torch.cat([self.model(dict(chunk))["sentence_embedding"] for chunk in senses.chunks])
        vectors = nn.functional.normalize(embeddings.float(), dim=1)
        # Unlike indexing, `embedding` has a deterministic gradient on several CPU threads.
        return nn.functional.embedding(senses.rows, vectors) * senses.has_text[:, :, None]

    def export_weights(self) -> NamedArrays:
        """Return the float32 parameters by name, for `PretrainedEncoder.load_weights`."""
        return {name: parameter.detach().cpu().numpy() for name, parameter in self.model.named_parameters()}

    def _tokenize_texts(self, texts: list[str]) -> dict[str, Any]:
        features = self.model.preprocess(texts, prompt=self.model.prompts.get(self.model.default_prompt_name))
        return {name: value.to(self.device) if isinstance(value, Tensor) else value for name, value in features.items()}
