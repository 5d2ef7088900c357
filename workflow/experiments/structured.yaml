# Edit similarities on strings and trees. See docs/structured.md.

experiments:
  structured:
    datasets: [words, digits, glycans]
    methods:
      [levenshtein, stochastic, gesl, gesl-mean, ngram-cosine, gesl-ngrams, levenshtein-pooled, gesl-pooled,
       gesl-mean-pooled, ngram-sllc, ngram-logistic, ngram-pruned, majority]
    leave_out: # too slow on long strings in ten classes
      digits: [gesl-mean, ngram-cosine, gesl-ngrams, gesl-pooled, gesl-mean-pooled]
    studies: [words-by-size, words-by-partners]
    splits: 10
    fewer_splits:
      words: { gesl-pooled: 2, gesl-mean-pooled: 2 }
      glycans: { gesl-pooled: 2 }
    reference: [levenshtein-pooled]

datasets:
  digits:
    label: Digits
    kind: strings
    load: goodsim.papers.loaders.structured:mnist_chain_codes
    files:
      images:
        url: https://ossci-datasets.s3.amazonaws.com/mnist/t10k-images-idx3-ubyte.gz
        name: mnist/t10k-images-idx3-ubyte.gz
        sha256: 8d422c7b0a1c1c79245a5bcf07fe86e33eeafee792b84584aec276f5a2dbc4e6
      labels:
        url: https://ossci-datasets.s3.amazonaws.com/mnist/t10k-labels-idx1-ubyte.gz
        name: mnist/t10k-labels-idx1-ubyte.gz
        sha256: f7ae60f92e00ec6debd23a6088c31dbd2371eca3ffa0defaefb259924204aec6
    split: { train: 3000, test: 2000, validation: 1000, similarity: 1000, repeats: 1 }
    note: Chain codes of MNIST's test images; not the paper's NIST digits.
  glycans:
    label: Glycans
    kind: trees
    notation: iupac
    load: goodsim.papers.loaders.structured:glycobase
    files:
      table:
        url: https://raw.githubusercontent.com/learningmatter-mit/GLAMOUR/dea6ec3700677f135a96c29497685ab7f4673fe1/tables/glycobase_immuno.txt
        name: glamour/glycobase_immuno.txt
        sha256: 261e00f7c5744be5e5140ec007f8b421f1d38cd9913634cb82d191b90984fcb0
    split: { test: 413, validation: 200, similarity: 400 } # the classifier gets the other 300

studies:
  words-by-size:
    kind: sweep
    dataset: words
    repeats: 2
    params:
      vary: similarity_rows
      values: [20, 50, 150, 500, 1500]
      curves: { levenshtein: *levenshtein, stochastic: *stochastic, gesl: *gesl, gesl-mean: *gesl-mean }
      references: [levenshtein]
  words-by-partners:
    kind: sweep
    dataset: words
    repeats: 2
    params:
      vary: n_partners
      values: [2, 10, 30, 100, 300]
      curves:
        gesl-random:
          <<: *gesl
          label: GESL, random pairs
          params: { beta: 1e-4, pairing: random }
          grid: { eta: [0.3, 0.1] }
        gesl-levenshtein:
          <<: *gesl
          label: GESL, Levenshtein pairs
          params: { beta: 1e-4, pairing: levenshtein }
          grid: { eta: [0.3, 0.1] }
