# With the edge split, no test triple has its inverse triple in the training data. The graph has all 6,260 verb
# senses of Japanese WordNet that have an edge and a Japanese lemma. Both models are trained on the same text, with
# the three seeds that a verdict needs.
dictionary: {graph: [verb]}
vectors: {run: [fasttext]}
hierarchy:
  models: [conve, dual]
  splits: [edge]
  seeds: [0, 1, 2]
  headwords_in_text: true
similarity: {datasets: []}
