"""The fraction of each setting's vocabulary that has a word vector."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from gogi.embeddings.word_vectors import read_words
from gogi.errors import GogiError
from gogi.io.formats import read_columns


def build_coverage_rows(
    vocabulary_paths: Mapping[str, Path], vector_paths: Mapping[str, Path]
) -> list[dict[str, object]]:
    """Return a row of the coverage table for each pair of a setting and a vector set.

    `vocabulary_paths` maps settings to word count tables, and `vector_paths` maps names to vector files. A vector that
    fastText could build from n-grams does not count as coverage. Raises GogiError if a vector set covers no word.
    """
    words_by_name = {name: set(read_words(path)) for name, path in vector_paths.items()}
    rows: list[dict[str, object]] = []
    for setting, path in vocabulary_paths.items():
        counts = dict(zip(*read_columns(path, "word", "count"), strict=True))
        for name, words in words_by_name.items():
            covered = {word for word in counts if word in words or word.lower() in words}
            missing = Counter({word: count for word, count in counts.items() if word not in covered})
            rows.append(
                {
                    "setting": setting,
                    "vectors": name,
                    "vocabulary": len(counts),
                    "with_vector": len(covered),
                    "share": len(covered) / max(len(counts), 1),
                    "token_share": sum(counts[word] for word in covered) / max(sum(counts.values()), 1),
                    "commonest_missing": [{"text": word, "count": count} for word, count in missing.most_common(15)],
                }
            )
    for name in words_by_name:
        vector_set_rows = [row for row in rows if row["vectors"] == name]
        if any(row["vocabulary"] for row in vector_set_rows) and not any(row["with_vector"] for row in vector_set_rows):
            raise GogiError(f"no word of the definitions has a {name} vector. Use text in the dictionary's language.")
    return rows
