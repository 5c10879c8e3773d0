# The default experiment. Your own config file needs only the keys that differ:
#   snakemake --cores 8 --configfile mine.yaml
# "paper:" gives the value in the paper that a section implements. Where Ishii and Sasaki give none, it is the
# default of EWISE, the system that they build on.

dictionary:
  format: wordnet # wordnet | iwanami | iwanami-xml | kaikki | gcide | table | wn-lmf | tei | semeval-verb. paper: iwanami
  language: ja # an ISO 639 code, such as ja, en or fr
  path: null # a file, directory or URL; for wordnet, an NLTK data directory, or null to use `nltk_data`
  # WordNet only: the parts of speech (noun, verb) or lexicographer files in the graph; [] includes all.
  graph: [verb.change, verb.communication, verb.contact]
  headwords: null # run on the senses and edges of only this many headwords, sampled by hash; null keeps all
  placeholders: false # table only: a dash in an example stands for the headword, and △ and × mark rare spellings
  columns: {} # table only: maps gogi's column names to your headers, as in {sense_id: ID, definition: gloss}

corpus:
  # Plain text or a MediaWiki dump, optionally compressed, as a path or URL. paper: Japanese Wikipedia of 2021-10-10
  path: null # null: the JEITA corpus and Japanese WordNet's text, or for English, WordNet's text; otherwise the definitions
  shards: null # the number of shards, each processed by its own jobs; null gives one per 16 MB of text, up to 64
  memory_mb: 1000 # the memory that one job can use to count co-occurrences

nltk_data: null # your own directory of Natural Language Toolkit (NLTK) data, which replaces the download

tokenizer:
  name: auto # mecab | janome (Japanese), nltk (English), unicode (space-separated text); auto follows the language
  dicdir: null # the directory of a MeCab dictionary to use instead of IPAdic. paper: NEologd

cleaning:
  # A setting is a set of edits. A is unedited, and B drops label-only senses. Each digit adds one of the paper's
  # numbered edits to B, and s marks the variant of edit 1 that also removes categories. See docs/cleaning.md
  run: [A, B, B1s, B12, B123, B1234, B12345, B1s34]
  settings: # each setting adds its edits to those of its base; to run your own, also list it in `run`
    A: {base: null, edits: []}
    B: {base: A, edits: [drop_label_only]}
    B1s: {base: B, edits: [strip_labels, fill_reading, normalise_symbols, strip_categories]}
    B12: {base: B, edits: [strip_labels, fill_reading, normalise_symbols, fill_spelling]}
    B123: {base: B12, edits: [strip_notes]}
    B1234: {base: B123, edits: [strip_parentheses]}
    B12345: {base: B1234, edits: [strip_examples]}
    B1s34: {base: B1s, edits: [strip_notes, strip_parentheses]}
  edits: {} # your own edits, by name: {pattern, replacement} or {file}. See docs/cleaning.md

vectors:
  run: [fasttext, glove] # or names from `pretrained`
  pretrained: {} # pretrained vector files, by name: {path, format, words}. See docs/corpora.md
  fasttext:
    dimensions: 100 # paper: 300
    min_count: 3 # the minimum corpus frequency for a word to enter the vocabulary
    seed: 0
    window: 5
    epochs: 5
    min_n: 2 # the minimum and maximum length of a character n-gram; these suit Japanese
    max_n: 4
    buckets: 200000 # the number of hash buckets for n-grams
  glove:
    dimensions: 100 # paper: 300
    min_count: 3
    seed: 0
    window: 10 # paper: 10
    epochs: 15
    x_max: 10 # the co-occurrence count at which a word pair reaches its full weight in the loss
    learning_rate: 0.05

hierarchy: # predicting a sense's parent and children (Ishii and Sasaki)
  models: [conve] # conve | dual; [] skips the hierarchy task
  splits: [triple] # triple (the paper's split, which leaks inverse triples into training) | edge | headword
  split_seed: 0
  seeds: [0] # each seed has its own word vectors and training, on one split; a verdict needs at least three
  # The validation queries that select epochs and models.
  # disjoint excludes those that are also test queries; paper uses all of them, as the paper does.
  selection: disjoint
  headwords_in_text: false # prefix each definition with its sense's spellings and reading. paper: false
  conve:
    dimensions: 100 # a multiple of 10. paper: 200
    filters: 16 # paper: 32
    input_dropout: 0 # paper: 0.2
    channel_dropout: 0 # paper: 0.2
    hidden_dropout: 0.1 # paper: 0.3
    label_smoothing: 0.1 # paper: 0.1
    bias_start: prior # prior (each sense's bias starts at log(2.5 / number of senses)) | zero. paper: zero
  encoder:
    # bilstm (bidirectional long short-term memory) | transformer (a linear map of the frozen transformer's vectors)
    type: null # null means transformer if the key `transformer` is set, and otherwise bilstm
    hidden: 128 # BiLSTM hidden units in each direction. paper: 2048
    dropout: 0 # paper: 0.2
    subwords: true # fastText builds vectors for out-of-vocabulary words, which are otherwise skipped. paper: false
    standardise: true # centre the word vectors and scale them to equal length. paper: false
    transformer: null # the Hugging Face name or the directory of a frozen pretrained transformer
  init: # initial training: ConvE on the triples, without text
    epochs: 20 # paper: 300
    # Early stopping: stop after this many epochs without a better validation mean reciprocal rank; 0 disables it.
    patience: 10 # paper: 0
    batch: 128 # paper: 128
    learning_rate: 0.01 # paper: 0.001
    schedule: decay # decay (linearly to zero over the second half of the epochs) | constant. paper: constant
  joint: # joint training: ConvE together with the text encoder
    epochs: 11 # paper: 160
    patience: 10 # paper: 0
    batch: 128 # paper: 64
    learning_rate: 0.002 # paper: 0.0001
    schedule: decay # paper: constant
    group_by_head: true # batch a sense's queries together, so that its definition is encoded once. paper: false
    table_pace: 10 # the learning rate multiplier for ConvE's table of sense embeddings. paper: 1
    encoder_start: fitted # fitted (its output layer is first fitted to the init's table) | random. paper: random
  dual: # gogi's model, which reads the texts of both the query and the candidate
    epochs: 6
    patience: 10
    batch: 128
    learning_rate: 0.003
    schedule: decay
    dimensions: 128 # the size of a sense vector
    hidden: 32 # hidden units in the network that scores the features
    negatives: 1000 # negative sampling: the number of negatives drawn for each batch
    encoder_weight: 0.3 # the weight of the encodings' cosine similarity, relative to the feature score
  export: true # write the best model's vector for every sense to results/embeddings/

placement: # predicting each sense's parent, by cross-validation
  folds: 5 # 0 skips the placement task
  fold_seed: 0 # the seed of the folds, and of each fold's fit
  vectors: [] # names from vectors.run; [] uses the first

wsd: # word sense disambiguation: choosing the sense of a word in a sentence
  # examples (the dictionary's own example sentences), or {name, path} of a .data.xml file; [] skips the wsd task
  datasets: [examples]
  train: null # semcor, or a .data.xml file; null trains on the examples
  fold_seed: 0 # the seed of the folds of lemmas, and of each fold's fit

transformer: # a pretrained encoder whose vectors add features to placement, wsd, search and similarity
  name: null # its Hugging Face name or its directory
  fine_tune: false # train it for placement and for wsd, once per setting, seed and placement fold; this needs a GPU

similarity: # predicting word similarity (Kanada, Kobayashi and Hayashi)
  # simlex999 | wordsim353 | word2sense, or {name, path, format}; [] skips the similarity task. paper: all three
  datasets: [simlex999, wordsim353]
  # For English pairs: googlenews | spacy, or {name, path, format, words, rothe}.
  # paper: Google's full vocabulary, with Rothe's released sense vectors
  vectors: [googlenews]
  fold_seed: 0
  autoextend:
    steps: 300 # gradient descent steps; fewer give more smoothing. AutoExtend's authors allow up to 1000
    word_weight: 0.2 # the weights of the three loss terms, which are those of AutoExtend's authors
    lexeme_weight: 0.2
    relation_weight: 0.6
    relations: [hypernym, similar, verb_group] # its authors add antonym, which moves opposites closer together

run_name: null # the name under which results/runs/ keeps this run; null numbers the runs
device: auto # auto | cpu | cuda
jobs_per_gpu: 2 # the maximum number of training jobs that share one GPU in a local run
contact: null # an email address or URL for the User-Agent header of downloads, which Wikimedia requires
