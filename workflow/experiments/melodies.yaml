# Edit similarities on folk songs, by tune family. See docs/matching.md.

experiments:
  melodies:
    datasets: [melody-strings, melody-trees]
    methods: [levenshtein, normalised-levenshtein, gesl, ranked-edits, ngram-cosine]
    metrics: [mean_average_precision, recall_at_1]
    reference: [levenshtein]
    splits: 3

datasets:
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
    split: { test: 0.5, new_classes: true }
    note: MTC-ANN, which is for non-commercial use; not the corpus of the defence.
  melody-trees:
    <<: *melodies
    label: Melodies as trees
    kind: trees
    load: goodsim.papers.loaders.matching:melody_trees
