# The default experiment in English: the same verbs in WordNet 3.0, with vectors trained on WordNet's text.
dictionary: {language: en}
tokenizer: {name: nltk}
vectors: {fasttext: {min_n: 3, max_n: 6}}
