# A study of your own. Run it with `goodsim run` in this folder; the results go to results/mine/summary.md.
# It adds to the shipped config, so shipped data sets and methods (wdbc, ki, sllc, lmnn, itml, gesl) can be listed too.
# Paths are relative to this folder.

default: mine # the experiment that a bare `goodsim run` runs

experiments:
  mine:
    datasets: [synthetic, moons]
    methods: [sllc, laplacian]
    splits: 5 # random splits, the same for every method

datasets:
  synthetic:
    file: synthetic.csv # or a URL, or {openml: 61}; also xlsx, Parquet, ARFF, LIBSVM and FASTA
    target: outcome # the column of classes
    # positive: pass # the class that recall and f1 are about; by default 1, true, yes or the rarer
    # ignore: [site] # columns to leave out
    # kind: strings # or trees, with `column: NAME` to say which column holds them
    note: Made-up rows, drawn at random.
  moons:
    load: mine.py:moons # a function that returns (X, y)
    params: { n: 150 }
    split: { test: 0.3 } # a share, or a number of rows

methods:
  laplacian:
    label: Laplacian
    estimator: mine.py:Laplacian # anything with fit and pairwise, or a scikit-learn transformer or classifier
    # spaces: [raw] # the columns as they were read; by default they get mean 0 and variance 1
    grid: # tuned on validation rows; a tie goes to the earlier value
      scale: [1, 0.3]
    classifiers: [linear, knn]
  # List these under the experiment's methods to run them too.
  nca: { estimator: "sklearn.neighbors:NeighborhoodComponentsAnalysis" }
  apart: { function: "mine.py:apart", returns: distance } # or similarity
