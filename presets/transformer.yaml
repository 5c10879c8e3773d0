# The default experiment, with a multilingual pretrained transformer's features in placement, wsd, search and similarity.
# The model is downloaded from Hugging Face. Add `fine_tune: true` to train it too, preferably on a GPU.
transformer:
  name: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
