import bz2
import gzip
import lzma
import struct
from pathlib import Path

import numpy as np
import pytest
from gensim.models import FastText, KeyedVectors
from gensim.models.fasttext import save_facebook_model

from gogi.embeddings.files import row_collector
from gogi.embeddings.files.load import read_vector_file
from gogi.embeddings.word_vectors import Subwords, WordVectors, write_vectors
from gogi.errors import GogiError

ROWS = "null 1 2\n007 3 4\n語 5 6\n"
COMPRESSORS = {"": bytes, ".gz": gzip.compress, ".bz2": bz2.compress, ".xz": lzma.compress}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("glove.txt", ROWS),
        ("word2vec.txt", "3 2\r\n" + ROWS.replace("\n", "\r\n")),
        ("text.bin", "3 2\n" + ROWS),
        ("text.bin.txt", "3 2\n" + ROWS),
        ("shift_jis.vec", ("3 2\n" + ROWS).encode("cp932")),
        ("utf16.vec", ("3 2\n" + ROWS).encode("utf-16")),
        ("bom.vec", ("3 2\n" + ROWS).encode("utf-8-sig")),
        ("cc.vec.gz", gzip.compress(("3 2\n" + ROWS.replace("\n", " \n")).encode())),
    ],
)
def test_text_formats_parse_to_same_vectors(write, name, content):
    vectors = read_vector_file(write(content, name))
    assert (vectors.words, vectors.matrix.tolist()) == (["null", "007", "語"], [[1, 2], [3, 4], [5, 6]])
    assert read_vector_file(write(content, name), max_words=2).words == ["null", "007"]


def test_glove_word_may_contain_spaces(write):
    assert read_vector_file(write("a 1 2\n. . . 3 4\n")).words == ["a", ". . ."]


def encode_binary(rows, row_end=b""):
    return b"%d 2\n" % len(rows) + b"".join(word + b" " + struct.pack("<2f", *row) + row_end for word, row in rows)


@pytest.mark.parametrize("suffix", COMPRESSORS)
@pytest.mark.parametrize("row_end", [b"", b"\n"])
def test_word2vec_binary_is_detected_from_content(write, suffix, row_end):
    content = encode_binary([("語".encode(), (1, 2)), ("～".encode(), (3, 4)), (b"a_b", (5, 6))], row_end)
    path = write(COMPRESSORS[suffix](content), f"vectors.txt{suffix}")
    vectors = read_vector_file(path)
    assert (vectors.words, vectors.matrix.tolist()) == (["語", "〜", "a b"], [[1, 2], [3, 4], [5, 6]])
    assert read_vector_file(path, max_words=1).words == ["語"]


def test_word2vec_binary_reads_across_buffer_boundaries(tmp_path):
    expected = KeyedVectors(300)
    expected.add_vectors([f"w{index}" for index in range(2000)], np.random.default_rng(0).normal(size=(2000, 300)))
    expected.save_word2vec_format(str(tmp_path / "vectors"), binary=True)
    vectors = read_vector_file(tmp_path / "vectors")
    assert vectors.words == expected.index_to_key
    np.testing.assert_array_equal(vectors.matrix, expected.vectors)


def test_format_must_match_content(write):
    with pytest.raises(GogiError, match="`format` is `word2vec-binary`, but the content of this file is `word2vec`"):
        read_vector_file(write("3 2\n" + ROWS), "word2vec-binary")


@pytest.fixture(scope="module")
def fasttext(tmp_path_factory):
    """A gensim model, and the content of its .bin file."""
    model = FastText([["辞書", "語義", "語義"]], vector_size=4, min_count=1, min_n=2, max_n=4, bucket=50)
    path = tmp_path_factory.mktemp("fasttext") / "model.bin"
    save_facebook_model(model, str(path))
    return model, path.read_bytes()


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_fasttext_binary_equals_gensim(write, fasttext, suffix):
    model, content = fasttext
    vectors = read_vector_file(write(COMPRESSORS[suffix](content), f"model.bin{suffix}"))
    assert vectors.words == ["語義", "辞書"]
    for word in ("語義", "辞書", "国語辞書"):
        np.testing.assert_allclose(vectors.get_vector(word), model.wv[word], atol=1e-6)


@pytest.mark.parametrize("length", [20, 95, 400, -1], ids=["header", "vocabulary", "input matrix", "output matrix"])
def test_truncated_fasttext_binary_is_rejected(write, fasttext, length):
    with pytest.raises(GogiError, match="fastText model is truncated"):
        read_vector_file(write(fasttext[1][:length], "model.bin"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            "3 2\nの 1 2\n".encode() + "語義".encode()[:-1] + " 9 9\n犬 3 4\n".encode(),
            "1 of 3 rows as malformed (line 3",
        ),
        ("4 2\nの 1 2\n\t 9 9\n  9 9\n犬 3 4\n", "2 of 4 rows as malformed (line 3: the word is blank)"),
        ("x 9\nの 1 2\n犬 3 4\n犬 9 9\n", "1 of 4 rows as malformed (line 1: 'x' has 1 numbers, not 2)"),
        (encode_binary([("の".encode(), (1, 2)), (b"\xe8\xaa", (9, 9)), ("犬".encode(), (3, 4))]), "1 of 3 rows"),
    ],
    ids=["truncated word", "blank words", "short first row", "binary"],
)
def test_malformed_rows_are_skipped_and_counted(write, caplog, monkeypatch, content, message):
    # `configure_logging`, which other tests call, stops propagation to caplog's root handler.
    monkeypatch.setattr(row_collector.logger, "handlers", [caplog.handler])
    vectors = read_vector_file(write(content))
    assert (vectors.words, vectors.matrix.tolist()) == (["の", "犬"], [[1, 2], [3, 4]])
    assert f"skipped {message}" in caplog.text
    assert caplog.records[-1].levelname == "WARNING"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "contains no vectors"),
        ("a 1 2\nb x y\nc x y\n", "line 2: .* 2 of 3 rows are malformed"),
        ("<html>\n<p>Not found</p>\n", "2 of 2 rows are malformed"),
        ("4 2\n" + ROWS, "ends after 3 vectors, but its header declares 4"),
        (ROWS + "a 1 2\nb 1", "line 5: .* truncated"),
        (ROWS + "a nan 2\n", "line 4: .* NaN or infinity"),
        (ROWS + "a 1e99 2\n", "line 4: .* NaN or infinity"),
        ("a 0 0\nb 0 0\n", "every value of these vectors is zero"),
        (encode_binary([(b"a", (1, 2)), (b"b", (3, 4))])[:-3], "ends after 1 vectors"),
        (encode_binary([(b"a", (1, np.inf))]), "'a' contains NaN or infinity"),
        (b"1 2\na " + struct.pack("<2d", 1, 2), "data follows the 1 float32 vectors"),
    ],
)
def test_invalid_file_is_rejected(write, content, message):
    with pytest.raises(GogiError, match=rf"vectors\.txt.*{message}"):
        read_vector_file(write(content, "vectors.txt"))


@pytest.mark.parametrize("suffix", ["", ".gz"])
def test_gogi_safetensors_keep_their_subwords(tmp_path, write, suffix):
    subwords = Subwords(np.full((5, 2), 7, np.float32), 2, 3)
    write_vectors(tmp_path / "saved", WordVectors(["語", "a"], np.array([[1, 2], [3, 4]], np.float32), subwords))
    content = (tmp_path / "saved").read_bytes()
    vectors = read_vector_file(write(COMPRESSORS[suffix](content), f"fasttext.safetensors{suffix}"), max_words=1)
    assert (vectors.words, vectors.matrix.tolist(), vectors.get_vector("unseen").tolist()) == (["語"], [[1, 2]], [7, 7])
    with pytest.raises(GogiError, match="safetensors file is truncated"):
        read_vector_file(write(content[:-4]))


def test_non_finite_subword_vector_is_rejected(tmp_path):
    subwords = Subwords(np.array([[1, np.nan]], np.float32), 2, 3)
    write_vectors(tmp_path / "saved", WordVectors(["a"], np.ones((1, 2), np.float32), subwords))
    with pytest.raises(GogiError, match="NaN or infinity"):
        read_vector_file(tmp_path / "saved")


class CreatesFileWhenUnpickled:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


@pytest.mark.parametrize("name", ["vectors.kv", "vectors.model.gz"])
def test_gensim_pickle_is_not_unpickled(tmp_path, name):
    saved = KeyedVectors(2)
    saved.marker = CreatesFileWhenUnpickled(tmp_path / "unpickled")
    saved.save(str(tmp_path / name))
    with pytest.raises(GogiError, match="save_word2vec_format"):
        read_vector_file(tmp_path / name)
    assert not (tmp_path / "unpickled").exists()
