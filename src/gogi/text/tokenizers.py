"""The tokenizers. No token contains whitespace, so `str.split` recovers the tokens of a line."""

import csv
import re
import shlex
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import chain
from pathlib import Path

from gogi.config.model import TokenizerConfig
from gogi.errors import GogiError
from gogi.text.kana_width import widen_kana

Tokenizer = Callable[[str], list[str]]
_MAX_CHUNK_LENGTH = 20_000
_BRACKET = re.compile("[「」『』（）〔〕《》【】｟｠〈〉▽。]")
# nltk splits off only the last full stop of a text. This matches the others, except after an initial, as in U.S.
_FULL_STOP = re.compile(r"(?<=[\w)\"']{2})\.(?=\s)")


@cache
def load_tokenizer(config: TokenizerConfig) -> Tokenizer:
    """Return the function from a text to its tokens that `config` selects. Katakana is in full width in the tokens.

    Raises:
        GogiError: `config.dicdir` is not a MeCab dictionary in UTF-8.
    """
    loaders = {"janome": _load_janome, "nltk": _load_nltk, "unicode": _load_unicode}
    tokenize = loaders[config.name]() if config.name in loaders else _load_mecab(config.dicdir)

    def tokenize_in_chunks(text: str) -> list[str]:
        text = widen_kana(text)
        if len(text) <= _MAX_CHUNK_LENGTH:
            return tokenize(text)
        return list(chain.from_iterable(map(tokenize, _split_into_chunks(text))))

    return tokenize_in_chunks


def tokenize_texts(texts: Iterable[str], config: TokenizerConfig) -> Iterator[str]:
    """Return each of `texts` as a line of space-separated tokens, using the tokenizer of `config`."""
    return map(" ".join, map(load_tokenizer(config), texts))


def list_dictionary_files(config: TokenizerConfig) -> list[Path]:
    """Return the files of the MeCab dictionary in `config.dicdir`, including each `userdic` in its dicrc."""
    if config.dicdir is None:
        return []
    files = sorted(file for file in config.dicdir.iterdir() if file.suffix in (".dic", ".bin") or file.name == "dicrc")
    if (dicrc := config.dicdir / "dicrc").is_file():
        for value in re.findall(r"^userdic\s*=\s*(.*\S)", dicrc.read_text("utf-8", "surrogateescape"), re.MULTILINE):
            files += filter(Path.is_file, map(Path, next(csv.reader([value], skipinitialspace=True))))
    return files


def _split_into_chunks(text: str) -> Iterator[str]:
    # MeCab fails on a text of megabytes, such as a book saved as one line.
    return (text[start : start + _MAX_CHUNK_LENGTH] for start in range(0, len(text), _MAX_CHUNK_LENGTH))


def _load_mecab(dicdir: Path | None) -> Tokenizer:
    import fugashi
    import ipadic

    options = ["-r", str(Path(ipadic.DICDIR, "mecabrc")), "-d", str(dicdir or ipadic.DICDIR), "-Owakati"]
    try:
        tagger = fugashi.GenericTagger(shlex.join(options))
    except RuntimeError:
        raise GogiError(
            "MeCab can't load this `tokenizer.dicdir`. Set it to the directory that contains sys.dic.", dicdir
        ) from None
    if tagger.dictionary_info[0]["charset"].lower().replace("-", "") != "utf8":
        raise GogiError("this MeCab dictionary is not in UTF-8. Set `tokenizer.dicdir` to its UTF-8 build.", dicdir)
    return lambda text: tagger.parse(text).split()


def _load_janome() -> Tokenizer:
    from janome.tokenizer import Tokenizer as Janome

    janome = Janome(wakati=True)
    return lambda text: " ".join(janome.tokenize(text)).split()


def _load_unicode() -> Tokenizer:
    from gogi.text.unicode_tokens import UNICODE_TOKEN

    tokenize: Tokenizer = UNICODE_TOKEN.findall
    return tokenize


def _load_nltk() -> Tokenizer:
    from nltk.tokenize import word_tokenize

    return lambda text: list(word_tokenize(_FULL_STOP.sub(" .", _BRACKET.sub(r" \g<0> ", text)), preserve_line=True))
