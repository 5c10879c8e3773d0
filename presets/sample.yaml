# A small invented dictionary in which every edit changes some text. It needs no data download.
# Its scores show that the workflow runs, but say nothing about real dictionaries.
dictionary: {format: iwanami, path: resources/sample/dictionary.txt}
corpus: {path: resources/sample/corpus.txt}
tokenizer: {name: janome}
vectors:
  fasttext: {dimensions: 32, min_count: 1, epochs: 50, buckets: 5000}
  glove: {dimensions: 32, min_count: 1, epochs: 50}
similarity:
  datasets: [{name: sample, path: resources/sample/pairs.csv}]
hierarchy:
  conve: {dimensions: 50, filters: 8}
  encoder: {hidden: 32}
  init: {epochs: 30, batch: 64}
  joint: {epochs: 15, batch: 64, learning_rate: 0.005}
