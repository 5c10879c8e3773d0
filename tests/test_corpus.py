import bz2
import gzip
import json
import lzma
from xml.sax.saxutils import escape

import pytest

from gogi.config.model import TokenizerConfig
from gogi.errors import GogiError
from gogi.io.formats import read_columns, read_metadata
from gogi.text import shards
from gogi.text.corpus import merge_word_counts, write_tokens
from gogi.text.default_corpus import read_default_corpus
from gogi.text.wikitext import strip_markup


def build_page(text, namespace=0, redirect=""):
    return f"<page>\n<ns>{namespace}</ns>{redirect}<revision><text>{escape(text)}</text></revision>\n</page>\n"


PAGES = (
    build_page("'''雨'''が[[降水|降る]]。")
    + build_page("話", namespace=1)
    + build_page("転送", redirect="<redirect/>")
    + build_page("風。")
)
DUMP = f'<mediawiki xmlns="x">\n<siteinfo/>\n{PAGES}</mediawiki>\n'.encode()


def tokenize_corpus(corpus, shard_count=1):
    shard_paths = [corpus.with_name(f"shard{index}") for index in range(shard_count)]
    shards.shard_file(corpus, shard_paths)
    for shard in shard_paths:
        write_tokens(
            shards.read_shard_texts(shard), TokenizerConfig(), shard.with_suffix(".txt"), shard.with_suffix(".n")
        )
    merge_word_counts([shard.with_suffix(".n") for shard in shard_paths], corpus.with_name("words"))
    return [line for shard in shard_paths for line in shard.with_suffix(".txt").read_text("utf-8").splitlines()]


@pytest.mark.parametrize(
    ("wikitext", "expected"),
    [
        ("[[京都]]の[[寺院|寺]][[Category:寺]][[en:Temple]][[:Category:寺]]", "京都の寺"),
        ("前[[ファイル:a.png|thumb|[[山]]の絵 [http://a.example b]]]後", "前後"),
        ("{{箱\n|a={{b|{{c}}}}\n}}本文{{読み仮名|'''語'''|{{lang|en|go}}}}（{{IPA|x}}）", "本文語"),
        ('文<ref name="a"/>と<ref>注<br>{{書}}</ref>文<!-- 隠す -->。<math>x^{{2}}</math>', "文と文。"),
        ("== 節 ==\n{|\n|-\n|\n{|\n|内\n|}\n外\n|}\n*# 項目\n__TOC__", "項目"),
        ("[https://a.example 題名]と<b>A&amp;B</b> http://b.example/x", "題名とA&B "),
        ("高さ{{convert|45|m|ft}}、{{formatnum:5200}}人、{{cvt|1|to|2|km}}", "高さ45 m、5200人、1 to 2 km"),
        ("閉じない{{箱\n次の行", "次の行"),
    ],
)
def test_strip_markup_returns_prose(wikitext, expected):
    assert strip_markup(wikitext) == expected


@pytest.mark.parametrize("opening", ["<ref>", "{{", "[[", "{|\n", "<!--", "[http://", "<", "（ ", "{{lang|"])
def test_unclosed_markup_does_not_cause_quadratic_scanning(opening):
    assert strip_markup("文。\n" + opening * 100_000).startswith("文。")


@pytest.mark.parametrize(("suffix", "compress"), [("", bytes), (".bz2", bz2.compress), (".gz", gzip.compress)])
def test_dump_articles_are_independent_of_shard_count(write, monkeypatch, suffix, compress):
    monkeypatch.setattr(shards, "_BLOCK_SIZE", 9)
    dump = write(compress(DUMP[:99]) + compress(DUMP[99:]), f"dump.xml{suffix}")
    assert sorted(tokenize_corpus(dump, 6)) == tokenize_corpus(dump) == ["雨 が 降る 。", "風 。"]


def test_word_counts_of_shift_jis_text_are_merged_across_shards(write, monkeypatch):
    monkeypatch.setattr(shards, "_BLOCK_SIZE", 8)
    corpus = write("雨が降る。\r\n\r\n風が吹いた。\r\n" * 3, encoding="cp932")
    assert sorted(tokenize_corpus(corpus, 2)) == ["雨 が 降る 。"] * 3 + ["風 が 吹い た 。"] * 3
    words, counts = read_columns(corpus.with_name("words"))
    assert (words[:2], counts) == (["。", "が"], [6, 6, 3, 3, 3, 3, 3])
    assert sum(read_metadata(corpus.with_name("words"))["tokens"]) == 27


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b"\n \n", "has no words"),
        ("a.xml", b"<?xml version='1.0'?><html/>", "not a MediaWiki dump"),
        ("a.xml", DUMP.decode().encode("utf-16"), "Save it as UTF-8"),
        ("a.xml", DUMP[:-20], "truncated"),
        ("a.xml", DUMP.replace("風".encode(), b"&big;"), "line 13: this is not valid XML"),
        ("a.xml", b'<!DOCTYPE a [<!ENTITY big "x">]>' + DUMP, "defines entities"),
        ("a.xml.bz2", bz2.compress(DUMP)[:-30], "truncated"),
        ("a.xml", DUMP + DUMP[:50], "truncated"),
        ("a.xml", DUMP + DUMP.replace("風".encode(), b"&big;"), "line 28: this is not valid XML"),
        ("a.jsonl", b'{"text": "a"}\n{"body": "b"}', "line 2: .* no string field `text`; its fields are `body`"),
        ("a.txt.bz2", b"plain", "damaged"),
        ("a.txt.gz", gzip.compress(b"a b\n" * 99)[:-9], "truncated"),
        ("a.txt.xz", lzma.compress(b"a b\n" * 99)[:-30], "truncated"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_malformed_corpus_raises_error(write, name, content, message):
    with pytest.raises(GogiError, match=message):
        tokenize_corpus(write(content, name))


@pytest.mark.parametrize("block_size", [9, 1 << 18])
def test_concatenated_dump_parts_are_all_read(write, monkeypatch, block_size):
    monkeypatch.setattr(shards, "_BLOCK_SIZE", block_size)
    dump = write(bz2.compress(DUMP) + bz2.compress(DUMP.replace("風".encode(), "雪".encode())), "parts.xml.bz2")
    assert tokenize_corpus(dump) == ["雨 が 降る 。", "風 。", "雨 が 降る 。", "雪 。"]


@pytest.mark.parametrize("name", ["articles.jsonl", "wiki_00"])
def test_json_lines_corpus_yields_its_text_field(write, name):
    records = [{"id": "1", "title": "天気", "text": "雨が降る。\n風。"}, {"id": "2", "text": ""}]
    assert tokenize_corpus(write("\n".join(map(json.dumps, records)), name)) == ["雨 が 降る 。", "風 。"]


def test_wikiextractor_tags_are_removed(write):
    assert tokenize_corpus(write('<doc id="1" url="x" title="雨">\n雨。\n</doc>\n')) == ["雨 。"]


def test_default_corpus_contains_jeita_and_wordnet_glosses(nltk_data):
    lines = list(read_default_corpus("ja", nltk_data))
    assert lines[:3] == ["雨が降る", "風", "場所を変える"]
    assert len({"we walk 4×3 km", "walk on - or off"} & {*read_default_corpus("en", nltk_data)}) == 1  # one is held out
