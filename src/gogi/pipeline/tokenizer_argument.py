"""The annotation for a stage's tokenizer. Separate from `arguments`, as importing the config takes 0.1 seconds."""

from typing import Annotated

from gogi.config.model import TokenizerConfig
from gogi.pipeline.arguments import CacheKey
from gogi.text.tokenizers import list_dictionary_files


def describe_tokenizer(tokenizer: TokenizerConfig) -> object:
    return tokenizer.name, list_dictionary_files(tokenizer)


TokenizerArgument = Annotated[TokenizerConfig, CacheKey(describe_tokenizer)]
