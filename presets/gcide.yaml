# The GNU Collaborative International Dictionary of English (Webster's 1913 with later additions, under the GNU
# General Public License), at the path where Debian's package dict-gcide installs it.
# This preset compares setting A (unedited) with setting B (without label-only senses).
# The word vectors are trained on the text of WordNet.
dictionary:
  format: gcide
  language: en
  path: /usr/share/dictd/gcide.dict.dz
  headwords: 1500 # the run uses only these headwords, so that it suits two cores; null keeps all
tokenizer: {name: nltk}
cleaning: {run: [A, B]}
vectors: {run: [fasttext], fasttext: {min_n: 3, max_n: 6}}
similarity: {datasets: []}
