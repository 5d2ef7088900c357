# The settings, and the design of the papers' experiment. docs/config.md describes every key.
# An experiment selects data sets, methods and studies by name. workflow/experiments/ has the others.

mirror: null # a folder to take files from, instead of the network
skip: [] # data sets, methods or studies to leave out
solver: fast # or cvxpy, for the programs as published (slow)
instructions: avx2 # the same records on any processor that has it; or native, which can be faster
batch: 50 # splits in one job
default: demo

experiments:
  # Bellet, Habrard and Sebban's comparisons: SLLC on vectors and GESL on words, each with its bound.
  paper:
    datasets: [breast, ionosphere, rings, pima, splice, svmguide1, cod-rna, words]
    methods: [ki, sllc, lmnn, itml, levenshtein, gesl, levenshtein-pooled, ngram-logistic]
    studies: [sllc-bound-pima, sllc-bound-svmguide1, gesl-bound-words]
    splits: 100
    fewer_splits: { words: { levenshtein-pooled: 10 } }
    reference: [ki, gesl]
  # The same design in small, on data that needs no download.
  demo:
    datasets: [rings, wdbc, wordfreq]
    methods: [ki, sllc, lmnn, itml, landmarks, levenshtein, gesl, levenshtein-pooled, ngram-logistic]
    studies: [sllc-bound-wdbc, gesl-bound-wordfreq]
    splits: 10
    fewer_splits: { wordfreq: { levenshtein-pooled: 2, landmarks: 2 } } # these are slow on 2,100 words
    reference: [ki, gesl]

# `independent_rows` keeps the papers' plain splits, which put equal rows on both sides.
datasets:
  breast:
    plain_columns: true  # its gaps get the median, and no mark of their own
    label: BREAST
    file:
      openml: 15
      name: openml/breast-w.arff
      sha256: cb44e7f62f4a962881147264e5f985eacc13256712e7a4b9d1731ced05f3ee9b
    split: { train: 488, test: 211, independent_rows: true }
    compare_with: breast
  ionosphere:
    label: IONO
    file:
      openml: 59
      name: openml/ionosphere.arff
      sha256: bcbf8c656fe9a44a87df76003b9b2b6b36bfc52c01f0e316014cebbce9ccb701
    split: { train: 245, test: 106, independent_rows: true }
    compare_with: ionosphere
  rings:
    label: RINGS
    load: goodsim.papers.loaders.builtin:rings
    split: { train: 700, test: 300 }
    compare_with: rings
    plot_map: true
  pima:
    label: PIMA
    file:
      openml: 37
      name: openml/diabetes.arff
      sha256: 4eddd5b2b64679e8888348e306520a393d6a28e1ddc9643cfb76fc5d912d6d40
    split: { train: 537, test: 231 }
    compare_with: pima
  # No sure digest of the LIBSVM files is known, so their shapes are pinned.
  splice:
    label: SPLICE
    file: &splice-training
      url: https://www.csie.ntu.edu.tw/~cjlin/libsvmtools/datasets/binary/splice
      name: libsvm/splice
      format: libsvm
      shape: { rows: 1000, features: 60, classes: [517, 483] }
    test_file: &splice-test
      url: https://www.csie.ntu.edu.tw/~cjlin/libsvmtools/datasets/binary/splice.t
      name: libsvm/splice.t
      format: libsvm
      shape: { rows: 2175, features: 60, classes: [1131, 1044] }
    split: { independent_rows: true }
    compare_with: splice
  svmguide1:
    label: SVMGUIDE1
    file: &svmguide1-training
      url: https://www.csie.ntu.edu.tw/~cjlin/libsvmtools/datasets/binary/svmguide1
      name: libsvm/svmguide1
      format: libsvm
      shape: { rows: 3089, features: 4, classes: [2000, 1089] }
    test_file: &svmguide1-test
      url: https://www.csie.ntu.edu.tw/~cjlin/libsvmtools/datasets/binary/svmguide1.t
      name: libsvm/svmguide1.t
      format: libsvm
      shape: { rows: 4000, features: 4, classes: [2000, 2000] }
    split: { independent_rows: true }
    compare_with: svmguide1
  cod-rna:
    label: COD-RNA
    file:
      url: https://www.csie.ntu.edu.tw/~cjlin/libsvmtools/datasets/binary/cod-rna
      name: libsvm/cod-rna
      format: libsvm
      shape: { rows: 59535, features: 8, classes: [19845, 39690] }
    test_file:
      url: https://www.csie.ntu.edu.tw/~cjlin/libsvmtools/datasets/binary/cod-rna.t
      name: libsvm/cod-rna.t
      format: libsvm
      shape: { rows: 271617, features: 8, classes: 2 }
    split: { keep_duplicates_together: true }
    compare_with: cod-rna
  wdbc:
    label: WDBC
    load: goodsim.papers.loaders.builtin:wdbc
    note: The diagnostic breast cancer set that scikit-learn ships; not the paper's BREAST.
  words:
    label: Words
    kind: strings
    load: goodsim.papers.loaders.words:frequency_lists
    files:
      en:
        url: https://raw.githubusercontent.com/hermitdave/FrequencyWords/525f9b560de45753a5ea01069454e72e9aa541c6/content/2018/en/en_50k.txt
        name: frequencywords/en_50k.txt
        sha256: 5351ff405b1126ef555791dd4d9798a48e3e9a501a9fc481a9da957752cfb458
      fr:
        url: https://raw.githubusercontent.com/hermitdave/FrequencyWords/525f9b560de45753a5ea01069454e72e9aa541c6/content/2018/fr/fr_50k.txt
        name: frequencywords/fr_50k.txt
        sha256: f81f7c570b6433764da99aa30f4dfb08d81c5926301377b709af23a13b1f9596
    split: &word-roles { test: 1300, validation: 600, similarity: 1500 } # the classifier gets the other 600
    note: English against French, from the FrequencyWords lists; not the paper's lists.
  wordfreq:
    label: Words (wordfreq)
    kind: strings
    load: goodsim.papers.loaders.words:wordfreq_lists
    split: *word-roles
    note: English against French, from the lists in the wordfreq package; not the paper's lists.

# A grid lists its most regularised values first, because ties go to the earlier.
methods:
  ki:
    label: KI
    estimator: goodsim:Cosine
    spaces: [kpca-ball, kpca-box]
  sllc:
    label: SLLC
    estimator: goodsim:SLLC
    spaces: [kpca-ball, kpca-box]
    grid:
      strength: [0.01, 0.0316, 0.1, 0.316, 1, 3.16, 10, 31.6, 100, 316, 1000]
  lmnn: &lmnn
    label: LMNN
    estimator: goodsim:LMNN
    params: { n_neighbors: 3, push: 0.5 }
    spaces: [original, kpca-ball, kpca-box]
  itml: &itml
    label: ITML
    estimator: goodsim:ITML
    spaces: [original, kpca-ball, kpca-box]
    grid:
      slack: [1e-4, 1e-3, 1e-2, 1e-1, 1, 1e1, 1e2, 1e3, 1e4]
  levenshtein: &levenshtein
    label: Levenshtein
    estimator: goodsim:Levenshtein
    kinds: [strings, trees]
    classifiers: [linear]
    lams: [30, 10, 3, 1, 0.3]
  gesl: &gesl
    <<: *levenshtein
    label: GESL
    estimator: goodsim:GESL
    params: { n_partners: 100 }
    grid: &gesl-grid
      - { beta: 1e-3, eta: 0.3, pairing: [random, levenshtein] }
      - { beta: 1e-4, eta: [0.3, 0.7], pairing: [random, levenshtein] }
      - { beta: 1e-5, eta: 0.1, pairing: [random, levenshtein] }
  # Above, the classifier has the paper's share of the labels. Here it has all that the similarity has.
  levenshtein-pooled: &pooled
    <<: *levenshtein
    label: Levenshtein, all labels
    pool_rows: true
    lams: [30, 10, 3, 1]
  ngram-logistic:
    label: n-gram logistic
    estimator: goodsim.classifiers.baselines:ngram_logistic
    note: Fitted on the similarity's and the classifier's rows together.
    kinds: [strings, trees]
    grid: [{ longest: [3, 4, 6], C: [0.1, 1, 10, 100] }]
  landmarks: &landmarks
    label: Learned landmarks
    estimator: goodsim:LandmarkClassifierCV
    kinds: [vectors, strings, trees, series]
    spaces: [raw]
    validate_alone: false # it validates within its fit
    regression: { estimator: "goodsim:LandmarkRegressorCV" }

studies:
  sllc-bound-pima:
    kind: sllc-bound
    dataset: pima
    params:
      settings: &sllc-settings
        strong: { beta: 1, gamma: 1 }
        useful: { beta: 0.01, gamma: 0.1 }
      feature_rows: 150
      sizes: [25, 50, 100, 200, 400]
  sllc-bound-svmguide1:
    kind: sllc-bound
    dataset: svmguide1
    params:
      settings: *sllc-settings
      feature_rows: 400
      sizes: [25, 50, 100, 250, 500, 1000, 2000]
  sllc-bound-wdbc:
    kind: sllc-bound
    dataset: wdbc
    params:
      settings: *sllc-settings
      feature_rows: 100
      sizes: [25, 50, 100, 200, 300]
  gesl-bound-words:
    kind: gesl-bound
    dataset: words
    params: &gesl-bound
      settings:
        strong: { beta: 1, eta: 0.3 }
        useful: { beta: 1e-4, eta: 0.3 }
      sizes: [40, 100, 200, 500, 1000, 2000]
  gesl-bound-wordfreq:
    kind: gesl-bound
    dataset: wordfreq
    repeats: 3
    params: *gesl-bound
