"""Derive lexeme and synset vectors from word vectors with AutoExtend, or read those that Rothe released."""

from pathlib import Path
from typing import Annotated

from gogi.config.model import AutoExtendConfig
from gogi.pipeline.arguments import CacheKey, Input, Output
from gogi.pipeline.stage import run_stage


def main(
    vectors: Input[Path],
    lexicon: Input[Path],
    config: AutoExtendConfig,
    senses: Output[Path],
    rothe: Annotated[Path | None, CacheKey(lambda path: path and sorted(path.glob("*.txt")))] = None,
    threads: int = 1,
) -> None:
    from gogi.dictionary.lexicon import read_lexicon
    from gogi.embeddings.autoextend.problem import derive_sense_vectors
    from gogi.embeddings.autoextend.rothe import read_rothe
    from gogi.embeddings.sense_vectors import write_sense_vectors
    from gogi.embeddings.word_vectors import read_vectors

    word_vectors, loaded_lexicon = read_vectors(vectors), read_lexicon(lexicon, "pointers", "keys")
    if rothe:
        sense_vectors = read_rothe(rothe, loaded_lexicon, word_vectors.matrix.shape[1])
    else:
        sense_vectors = derive_sense_vectors(word_vectors, loaded_lexicon, config, threads)
    write_sense_vectors(senses, sense_vectors)


if __name__ == "__main__":
    run_stage(main, cache_name="extend")
