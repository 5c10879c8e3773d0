# The model sizes and epochs of Ishii and Sasaki, for your own Iwanami dictionary. It needs a GPU.
# For the dictionary's XML form, use {format: iwanami-xml, path: DIRECTORY}.
# To tokenize as the paper does, also set tokenizer.dicdir to your NEologd directory.
dictionary: {format: iwanami, path: data/iwanami.txt}
corpus:
  # The latest dump is downloaded into downloads/. The paper uses the older dump of 2021-10-10.
  # Wikimedia requires clients to give contact details: set the key `contact` to your email address.
  path: https://dumps.wikimedia.org/jawiki/latest/jawiki-latest-pages-articles.xml.bz2
vectors:
  fasttext: {dimensions: 300, min_count: 5, buckets: 2000000}
  glove: {dimensions: 300, min_count: 5, window: 10}
wsd: {datasets: []}
similarity: {datasets: []}
hierarchy:
  selection: paper
  conve: {dimensions: 200, filters: 32, input_dropout: 0.2, channel_dropout: 0.2, hidden_dropout: 0.3, bias_start: zero}
  encoder: {hidden: 2048, dropout: 0.2, subwords: false, standardise: false}
  init: {epochs: 300, patience: 0, batch: 128, learning_rate: 0.001, schedule: constant}
  joint:
    epochs: 160
    patience: 0
    batch: 64
    learning_rate: 0.0001
    schedule: constant
    group_by_head: false
    table_pace: 1
    encoder_start: random
