"""Every sense's vector, as parquet and in word2vec's binary format."""

from pathlib import Path

import pyarrow as pa

from gogi.dictionary.tables import read_senses
from gogi.embeddings.export import build_word2vec_keys
from gogi.embeddings.files.word2vec import write_word2vec
from gogi.embeddings.word_vectors import WordVectors
from gogi.inference.trained_model import TrainedModel
from gogi.io.formats import write_table


def export_embeddings(model: TrainedModel, parsed_senses: Path, output_directory: Path) -> None:
    """Encode every sense, including those outside the graph and those that the model's setting drops."""
    senses = read_senses(parsed_senses)
    sense_ids, matrix = [sense.sense_id for sense in senses], model.encode(senses)
    vectors = pa.FixedSizeListArray.from_arrays(matrix.ravel(), matrix.shape[1])
    columns = {"sense_id": sense_ids, "headword": [sense.headword for sense in senses], "vector": vectors}
    write_table(output_directory / "senses.parquet", columns)
    write_word2vec(output_directory / "senses.bin", WordVectors(build_word2vec_keys(sense_ids), matrix))
