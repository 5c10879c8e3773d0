# The Japanese entries of the Japanese Wiktionary, from kaikki.org, with Facebook's fastText vectors.
# Both are downloaded into downloads/, and both are under the Creative Commons licence CC BY-SA.
dictionary:
  format: kaikki
  path: https://kaikki.org/jawiktionary/raw-wiktextract-data.jsonl.gz
  language: ja # the file contains the entries of all languages
  headwords: 2000 # the run uses only these headwords, so that it suits two cores; null keeps all
vectors:
  run: [cc]
  pretrained:
    cc: {path: "https://dl.fbaipublicfiles.com/fasttext/vectors-crawl/cc.ja.300.vec.gz", words: 300000}
similarity: {datasets: []}
