import random
import zipfile

import pytest
from examples import SAMPLE

from gogi.errors import GogiError
from gogi.io.text_files import normalize_characters, read_first_bytes, read_numbered_lines


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932", "euc_jp"])
def test_encoding_is_detected_from_one_line(write, encoding):
    for line in random.Random(0).sample([line for line in SAMPLE.read_text("utf-8").splitlines() if "。" in line], 80):
        assert list(read_numbered_lines(write(line, encoding=encoding))) == [(1, line)]


def test_utf_8_that_is_also_valid_shift_jis_stays_utf_8(write):
    assert list(read_numbered_lines(write("old\tRuë Gübü\t1"))) == [(1, "old\tRuë Gübü\t1")]


@pytest.mark.parametrize("encoding", ["utf-8", "euc_jp", "cp932"])
def test_corrupt_multibyte_text_is_not_read_as_windows_1252(write, encoding):
    content = "日本語\n".encode(encoding) * 9 + b"\xe9 \n"
    with pytest.raises(GogiError, match="bytes that are not text"):
        list(read_numbered_lines(write(content)))


def test_utf_8_with_one_damaged_line_is_not_read_as_windows_1252(write):
    content = "l'été à la mer\n".encode() * 9 + b"caf\xe9\n"
    with pytest.raises(GogiError, match=r"line 10: .* not text in the file's encoding"):
        list(read_numbered_lines(write(content), language="fr"))


def test_zip_with_one_file_is_decompressed(tmp_path):
    path = tmp_path / "vectors.vec.zip"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("vectors.vec", "1 2\n猫 0.5 1\n")
        archive.writestr("__MACOSX/._vectors.vec", b"\0")
    assert list(read_numbered_lines(path)) == [(1, "1 2"), (2, "猫 0.5 1")]
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("README", "text")
    with pytest.raises(GogiError, match=r"must hold 1 file, not 2 \(vectors.vec, README\)"):
        read_first_bytes(path, 1)


def test_zip_expansion_is_limited(tmp_path):
    with zipfile.ZipFile(tmp_path / "large.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("large.txt", b"\n" * 51_000_000)
    with pytest.raises(GogiError, match="expands to 51 MB, over 200 times"):
        read_first_bytes(tmp_path / "large.zip", 1)


def test_normalization_unifies_jis_variants_and_preserves_rare_kanji():
    assert normalize_characters("か\u3099～－\ufa19") == "が〜−\ufa19"
