# Word sense disambiguation for English WordNet: trained on SemCor, with a frozen transformer from Hugging Face.
# To test on the unified evaluation framework, set `wsd.datasets` to [{name: ALL, path: ALL.data.xml}].
dictionary: {language: en}
tokenizer: {name: nltk}
cleaning: {run: [A]}
vectors: {run: [fasttext], fasttext: {min_n: 3, max_n: 6}}
hierarchy: {models: []}
placement: {folds: 0}
wsd: {datasets: [examples], train: semcor}
transformer:
  name: sentence-transformers/all-mpnet-base-v2
similarity: {datasets: []}
