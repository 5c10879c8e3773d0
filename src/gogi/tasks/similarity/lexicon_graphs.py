"""What the features of `combined` derive from a whole lexicon. It is stored, as deriving it takes seconds."""

from functools import cache
from typing import NamedTuple

import numpy as np

from gogi.config.model import TokenizerConfig
from gogi.dictionary.lexicon import Lexicon
from gogi.io.state import State
from gogi.tasks.similarity.glosses import GlossGraph, build_gloss_graph
from gogi.tasks.similarity.taxonomy import Taxonomy


class LexiconGraphs(NamedTuple):
    lexicon: Lexicon  # with all its columns
    taxonomy: Taxonomy
    glosses: GlossGraph

    def get_state(self) -> State:
        return {
            "information_content": np.array(self.taxonomy.information_content),
            "terms": list(self.glosses.index_by_term),
            "tfidf": self.glosses.tfidf,
            "transitions": self.glosses.transitions,
        }


def build_lexicon_graphs(lexicon: Lexicon, tokenizer: TokenizerConfig) -> LexiconGraphs:
    """`tokenizer` splits glosses that are not English."""
    pointers = [lexicon.list_pointers(sense) for sense in range(len(lexicon.sense_ids))]
    return LexiconGraphs(
        lexicon, Taxonomy(lexicon, pointers.__getitem__), build_gloss_graph(lexicon, pointers, tokenizer)
    )


def restore_lexicon_graphs(lexicon: Lexicon, state: State) -> LexiconGraphs:
    taxonomy = Taxonomy(lexicon, cache(lexicon.list_pointers), state["information_content"].tolist())
    index_by_term = {term: index for index, term in enumerate(state["terms"])}
    return LexiconGraphs(lexicon, taxonomy, GlossGraph(index_by_term, state["tfidf"], state["transitions"]))
