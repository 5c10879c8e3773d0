# The SemEval-Verb benchmark: WordNet's verbs and the new senses of SemEval-2016 Task 14, with its own split.
# Set `dictionary.path` to the directory that holds its .terms, .desc and .taxo files and its three partitions.
# The word vectors are trained on the text of WordNet, and the transformer is downloaded from Hugging Face.
dictionary:
  format: semeval-verb
  language: en
  path: null # the benchmark's directory
tokenizer: {name: nltk}
cleaning: {run: [A]}
vectors: {run: [fasttext], fasttext: {min_n: 3, max_n: 6}}
hierarchy: {models: []}
wsd: {datasets: []}
transformer:
  name: sentence-transformers/all-mpnet-base-v2
similarity: {datasets: []}
