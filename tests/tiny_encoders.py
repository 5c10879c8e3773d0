"""Builds randomly initialized encoders, and computes their expected vectors without sentence-transformers."""

import json

import numpy as np
import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers

WORDS = ["[PAD]", "[UNK]", "a", "cat", "dog", "sleeps"]
BERT_SIZES = {"hidden_size": 8, "num_hidden_layers": 2, "num_attention_heads": 1, "intermediate_size": 8}


def save_encoder(directory, model=None, words=WORDS, pad_token="[PAD]", split_characters=False):
    """Save `model` (by default a BERT) with a word-level tokenizer, and return the model."""
    torch.manual_seed(0)
    model = model or transformers.BertModel(transformers.BertConfig(vocab_size=len(words), **BERT_SIZES))
    model.save_pretrained(directory)
    tokenizer = Tokenizer(models.WordLevel({word: index for index, word in enumerate(words)}, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.FixedLength(1) if split_characters else pre_tokenizers.Whitespace()
    wrapper = transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, unk_token="[UNK]", pad_token=pad_token)
    wrapper.save_pretrained(directory)
    return model.eval()


def update_json(path, **values):
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps((json.loads(path.read_text()) if path.exists() else {}) | values))


def write_modules(directory, *extra_modules):
    """Write modules.json with a Transformer, a Pooling, and each (type, path) of `extra_modules`."""
    prefix = "sentence_transformers.models"
    modules = [(f"{prefix}.Transformer", ""), (f"{prefix}.Pooling", "1_Pooling"), *extra_modules]
    entries = [{"name": str(index), "type": name, "path": path} for index, (name, path) in enumerate(modules)]
    (directory / "modules.json").write_text(json.dumps(entries))


def configure_cls_pooling(directory, prompt):
    update_json(directory / "1_Pooling/config.json", embedding_dimension=8, pooling_mode="cls")
    update_json(directory / "config_sentence_transformers.json", prompts={"query": prompt}, default_prompt_name="query")


@torch.no_grad()
def compute_states(model, tokens, words=WORDS):
    """Return (tokens, dimensions)."""
    return model(torch.tensor([[words.index(token) for token in tokens]])).last_hidden_state[0].numpy()


def normalize_vector(vector):
    return vector / np.linalg.norm(vector)
