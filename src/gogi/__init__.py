"""gogi turns a dictionary into sense vectors and measures which cleaning of its definitions helps."""

from gogi.api import (
    audit_dictionary,
    clean,
    compare_runs,
    list_runs,
    load_disambiguator,
    load_model,
    load_results,
    load_review,
    load_searcher,
    load_vectors,
    load_word_comparer,
    read_dictionary,
    write_corrected_dictionary,
    write_dictionary,
)
from gogi.dictionary.model import Dictionary, Edge, Sense
from gogi.errors import GogiError
from gogi.version import VERSION as __version__

__all__ = [
    "Dictionary",
    "Edge",
    "GogiError",
    "Sense",
    "__version__",
    "audit_dictionary",
    "clean",
    "compare_runs",
    "list_runs",
    "load_disambiguator",
    "load_model",
    "load_results",
    "load_review",
    "load_searcher",
    "load_vectors",
    "load_word_comparer",
    "read_dictionary",
    "write_corrected_dictionary",
    "write_dictionary",
]
