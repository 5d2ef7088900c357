# Learning from pairs, and search. docs/matching.md has the data sets' credits and licences.

experiments:
  matching:
    datasets: [spelling, cora, census]
    methods:
      [ranked-edits, ranked-edits-plain, stochastic-pairs, levenshtein, normalised-levenshtein, swaps, indel,
       jaro-winkler, ngram-cosine, token-tfidf]
    leave_out:
      spelling: [token-tfidf] # a misspelt word shares no word with the right one
      cora: [stochastic-pairs] # too slow on long strings
    metrics: [recall_at_1, mean_average_precision]
    lead_with: { spelling: recall_at_1, cora: mean_average_precision, census: mean_average_precision }
    reference: [levenshtein]
    splits: 3
  melodies:
    datasets: [melody-strings, melody-trees]
    methods: [levenshtein, normalised-levenshtein, gesl, ranked-edits, ngram-cosine]
    metrics: [mean_average_precision, recall_at_1]
    reference: [levenshtein]
    splits: 3

datasets:
  spelling:
    label: Spelling
    kind: strings
    task: matching
    load: goodsim.papers.loaders.matching:misspellings
    files:
      table:
        url: https://raw.githubusercontent.com/codespell-project/codespell/9fe42c964c90f65a9a2841847af4e093c67ec817/codespell_lib/data/dictionary.txt
        name: pairs/codespell-dictionary.txt
        sha256: a457564a466120c728361e9c759b6a6ef05c2acc05c7e12d1ba0eb251036f42d
    split: { train: 3000, test: 2000 }
    note: No test word is in a training pair. The list has all right words, and 50,000 common ones.
  cora:
    label: Cora
    <<: &records
      kind: strings
      task: retrieval
      load: goodsim.papers.loaders.matching:keyed_records
      split: &half-of-the-classes { test: 0.5, new_classes: true }
    files:
      table:
        url: https://raw.githubusercontent.com/TeamCohen/secondstring/44d67bb2c8af8e03c963717ce4c799ab051583ca/data/coraATDV.txt
        name: pairs/coraATDV.txt
        sha256: ffecf63a950ddd9388bd98691734e362970eb8fe3dae7622a2dd8a2b5e14ae74
  census:
    label: Census
    <<: *records
    files:
      table:
        url: https://raw.githubusercontent.com/TeamCohen/secondstring/44d67bb2c8af8e03c963717ce4c799ab051583ca/data/censusText.txt
        name: pairs/censusText.txt
        sha256: 79e2c554b2397728c33a349492950b61a625fe8166e3b5c2f4d7bfb1ea4c85c1
    note: Made-up names and addresses.
  melody-strings: &melodies
    label: Melodies as strings
    kind: strings
    task: retrieval
    load: goodsim.papers.loaders.matching:melody_strings
    files:
      songs:
        url: https://raw.githubusercontent.com/pvankranenburg/MTCFeatures/9a696fcf7acc53b0683482a889fad13c02b984b2/MTCFeatures/data/MTC-ANN-2.0.1_sequences-1.0.jsonl.gz
        name: melodies/MTC-ANN-2.0.1_sequences-1.0.jsonl.gz
        sha256: a1976a91a80aa707eec5b77b4f591f831d435b5a6b3d083ed92ac429663de340
    split: *half-of-the-classes
    note: MTC-ANN, which is for non-commercial use; not the corpus of the defence.
  melody-trees:
    <<: *melodies
    label: Melodies as trees
    kind: trees
    load: goodsim.papers.loaders.matching:melody_trees

methods:
  ranked-edits: &ranked
    <<: *levenshtein
    label: GESL, ranking
    estimator: goodsim:GESL
    params: { loss: ranking }
    grid: [{ beta: [1e-2, 1e-3, 1e-4, 1e-5] }]
    selection: one-standard-error # on a short list, nearly every query is right
  ranked-edits-plain:
    <<: *ranked
    label: GESL, ranking, no context
    kinds: [strings]
    params: { loss: ranking, context: false }
  stochastic-pairs:
    <<: *levenshtein
    label: Stochastic edit
    estimator: goodsim:StochasticEdit
    kinds: [strings]
    grid: [{ given: [second, first] }]
  normalised-levenshtein: &fuzzy
    <<: *levenshtein
    label: Normalised Levenshtein
    estimator: goodsim.similarities.fixed:Fuzzy
    kinds: [strings]
  swaps: { <<: *fuzzy, label: Levenshtein with swaps, params: { measure: swaps } }
  indel: { <<: *fuzzy, label: Normalised insertions and deletions, params: { measure: indel } }
  jaro-winkler: { <<: *fuzzy, label: Jaro–Winkler, params: { measure: jaro-winkler } }
  token-tfidf: { <<: *fuzzy, label: Token TF-IDF, estimator: "goodsim.similarities.fixed:Words" }
  euclidean:
    label: Euclidean
    estimator: sklearn.preprocessing:FunctionTransformer
