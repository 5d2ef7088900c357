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
      split: { test: 0.5, new_classes: true }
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
