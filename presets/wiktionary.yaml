# The Japanese entries of the Japanese Wiktionary, from kaikki.org, with Facebook's fastText vectors.
# Both are downloaded into downloads/, and both are under the Creative Commons licence CC BY-SA.
dictionary:
  format: kaikki
  path: https://kaikki.org/jawiktionary/raw-wiktextract-data.jsonl.gz
  language: ja # the file contains the entries of all languages
  headwords: 2000 # a sample that is small enough to train on two cores; null keeps all headwords
vectors:
  run: [cc]
  pretrained:
    cc: {path: "https://dl.fbaipublicfiles.com/fasttext/vectors-crawl/cc.ja.300.vec.gz", words: 300000}
similarity: {datasets: []}
