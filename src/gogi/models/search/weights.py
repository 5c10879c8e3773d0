"""The weights of the search's terms. `python -m benchmarks.search --fit` estimates them; see docs/search.md."""

FIELD_WEIGHTS = {
    "terms/gloss_bm25": 0.4,
    "terms/gloss": 2.0,
    "terms/examples": 0.7,
    "terms/lemmas": 1.0,
    "terms/relative_lemmas": 2.7,
    "synonyms/ancestor_lemmas": 2.6,
    "start/parent_lemmas": 1.0,
    "start/parent_glosses": 0.9,
    "start/gloss_start": 0.4,
    "end/ancestor_lemmas": 3.3,
    "characters/gloss": 1.7,
    "characters/ancestor_lemmas": 1.7,
    "characters/homonyms": 1.1,
    "vectors/parent_glosses": 1.5,
    "vectors/homonyms": 6.5,
    "topics/gloss": 5.7,
    "topics/homonyms": 7.7,
    "topics/relative_lemmas": 1.0,
    "topics/relative_glosses": 0.6,
    "first/part_of_speech": 1.4,
    "last/part_of_speech": 2.0,
}
PRIOR_WEIGHTS = {
    "has_spelling": 5,  # its estimate is unbounded, as every description is of a word
    "monosemy": -0.4,
    "sense_frequency": 2.4,
    "spelling_count": 1.4,
    "gloss_length": 0.7,
    "relative_count": 0.3,
}
TRANSFORMER_WEIGHTS = {"lemmas": 4, "glosses": 12}  # from a grid search on the Japanese descriptions
