from gogi.config.model import Config
from gogi.dictionary.model import Edge, Link
from gogi.io.formats import write_table
from gogi.report.data_warnings import list_data_warnings, read_retained_edges
from gogi.report.overview import format_check_message

BASES = {"A": None, "B": "A"}


def build_edges(edge_count, parent_count=100):
    return [Edge(f"c{index}", f"p{index % parent_count}") for index in range(edge_count)]


def test_an_edge_needs_both_its_senses(tmp_path):
    write_table(tmp_path / "senses.parquet", {"sense_id": ["c0", "p0", "c1", "p2"]})
    assert read_retained_edges(build_edges(3), tmp_path / "senses.parquet") == [Edge("c0", "p0")]


def test_dropping_over_a_fifth_of_the_edges_warns():
    assert list_data_warnings({"A": build_edges(1000), "B": build_edges(800)}, BASES) == []
    (warning,) = list_data_warnings({"A": build_edges(1000), "B": build_edges(750)}, BASES)
    assert warning.startswith("setting B drops 250 of the 1,000 edges of A (25%).")


def test_under_ten_parents_is_too_little_data():
    (warning,) = list_data_warnings(dict.fromkeys(BASES, build_edges(1000, 9)), BASES)
    assert "too little data for setting A, B: an interval needs 10 parents, and there are at most 9" in warning
    assert "too little data" in list_data_warnings({"A": [], "B": []}, BASES)[0]


def test_few_edges_detect_only_large_effects():
    (warning,) = list_data_warnings(dict.fromkeys(BASES, build_edges(232)), BASES)
    assert "232 test edges" in warning
    assert "roughly 0.04" in warning


def test_only_held_out_edges_count_for_a_split():
    edges = build_edges(1000)
    assert "about 100 clean test edges" in list_data_warnings(dict.fromkeys(BASES, edges), BASES, ["edge"])[0]
    links = [Link(*edge, "hypernym", "test" if index < 50 else "train") for index, edge in enumerate(edges)]
    assert "50 test edges" in list_data_warnings(dict.fromkeys(BASES, links), BASES)[0]


def test_check_prints_warnings_and_only_comparable_published_counts(tmp_path):
    def format_message(dictionary_format, sense_count):
        columns = {name: [1] for name in ("senses", "duplicates", "graph_senses", "triples", "vocabulary")}
        metadata = {"senses": sense_count, "unread_lines": 0, "unclosed_brackets": 0, "left_out": {}}
        path, config = tmp_path / "settings.parquet", Config(dictionary={"format": dictionary_format})
        write_table(path, columns | {"setting": ["A"], "same_text_as": [""]}, warnings=["few edges."], **metadata)
        return format_check_message(path, config.dictionary, config.cleaning)

    assert "24,040" in format_message("iwanami", 80_000)
    assert "(paper)" not in format_message("iwanami", 359) + format_message("wordnet", 80_000)
    assert format_message("table", 10).endswith("\nWarning: few edges.\n")
