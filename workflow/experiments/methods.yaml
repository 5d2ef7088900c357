# The methods that the further experiments, `fit` and `compare` share.
# An alias such as *gesl may name an anchor of config.yaml, and the files beside this one may name those of both.

methods:
  stochastic: &stochastic
    <<: *levenshtein
    label: Stochastic edit
    estimator: goodsim:StochasticEdit
    kinds: [strings]
    grid:
      n_partners: [1, 10]
  gesl-mean: &gesl-mean
    <<: *gesl
    label: GESL, mean script
    kinds: [strings]
    params: { n_partners: 100, scripts: all }
    grid: # GESL's, with random pairs
      - { beta: 1e-3, eta: 0.3 }
      - { beta: 1e-4, eta: [0.3, 0.7] }
      - { beta: 1e-5, eta: 0.1 }
  gesl-pooled:
    <<: *pooled
    label: GESL, all labels
    estimator: goodsim:GESL
    params: { n_partners: 100 }
    grid: *gesl-grid
  gesl-mean-pooled:
    <<: *gesl-mean
    label: GESL, mean script, all labels
    pool_rows: true
    lams: [30, 10, 3, 1]
  ngram-cosine:
    <<: *levenshtein
    label: n-gram cosine
    estimator: goodsim:NGrams
  gesl-ngrams:
    <<: *levenshtein
    label: GESL + n-grams
    estimator: goodsim.similarities.ngrams:gesl_and_ngrams
    params: { beta: 1e-4, eta: 0.1 }
  ngram-sllc:
    label: SLLC on n-grams
    estimator: goodsim.similarities.ngrams:ngram_sllc
    kinds: [strings, trees]
    note: A dense linear model with a weight for each n-gram, which its one landmark hides; fitted like the logistic one.
    pool_rows: true
    grid:
      strength: [0.3, 1, 3, 10]
    classifiers: [linear]
  ngram-pruned:
    label: n-gram logistic, pruned
    estimator: goodsim.classifiers.baselines:PrunedNGramLogistic
    note: As many n-grams as Levenshtein has landmarks on the same split, chosen by an L1 penalty.
    kinds: [strings, trees]
    <<: &pruned-grid
      grid: [{ longest: [3, 6], C: [0.001, 0.01, 0.1, 1, 10, 100, 1000] }]
      start_within: { C: [0.1, 10] }
    budget: { share: 1, of: *levenshtein }
  # The rivals' grids are lists, which a user's own grid replaces whole. They are wide enough to hold the choice,
  # and the search goes outward from `start_within` only as far as it must.
  rbf-svm: &rbf-svm
    label: RBF SVM
    estimator: goodsim.classifiers.svm:RbfSVM
    grid: [{ C: [0.003, 0.03, 0.3, 3, 30, 300, 3e3, 3e4], gamma_d: &widths [0.001, 0.004, 0.015, 0.06, 0.25, 1, 4, 16, 64] }]
    start_within: { C: [0.3, 300], gamma_d: [0.06, 4] }
    <<: &cross-validated { spaces: [standard, arcsinh], inner_folds: 3, tuning_rows: 5000 }
  rbf-svm-untuned:
    label: SVC, untuned
    estimator: sklearn.svm:SVC
    spaces: [standard]
  linear-svm:
    label: Linear SVM
    estimator: sklearn.svm:LinearSVC
    params: { dual: false }
    grid: &penalties [{ C: [1e-4, 0.001, 0.01, 0.1, 1, 10, 100, 1e3, 1e4] }]
    start_within: { C: [0.001, 100] }
    spaces: [standard, arcsinh]
    inner_folds: 3
  logistic: &logistic
    label: Logistic regression
    estimator: sklearn.linear_model:LogisticRegression
    params: { max_iter: 5000 }
    grid: *penalties
    start_within: { C: [0.01, 100] }
    <<: *cross-validated
  boosting:
    label: Gradient boosting
    estimator: sklearn.ensemble:HistGradientBoostingClassifier
    grid: [{ max_depth: [1, 3, null], learning_rate: &rates [0.003, 0.01, 0.03, 0.1, 0.3, 1] }]
    start_within: { learning_rate: [0.03, 0.3] }
    refine: [{ min_samples_leaf: 5 }, { max_features: 0.3 }, { max_iter: 300 }]
    <<: *cross-validated
    spaces: [standard] # trees read only the order of the values
    regression:
      estimator: sklearn.ensemble:HistGradientBoostingRegressor
      params: { max_iter: 400, min_samples_leaf: 3 }
      grid: [{ max_depth: [2, 4, null], learning_rate: *rates }]
      refine: [{ min_samples_leaf: 20 }, { max_features: 0.3 }, { max_iter: 1200 }]
      inner_folds: null
      tuning_rows: 2000
  linear-model:
    <<: *logistic
    label: Linear model
    regression:
      estimator: sklearn.linear_model:Ridge
      params: {}
      grid: &ridge-penalties [{ alpha: [1e5, 1e4, 1000, 100, 10, 1, 0.1, 0.01, 0.001] }]
  ebm:
    label: EBM, 4 bags
    estimator: goodsim.classifiers.boosters:BoosterClassifier
    params: { booster: ebm }
    <<: &booster
      spaces: [raw]
      validate_alone: false
      regression: { estimator: "goodsim.classifiers.boosters:BoosterRegressor" }
  catboost:
    label: CatBoost
    estimator: goodsim.classifiers.boosters:BoosterClassifier
    params: { booster: catboost }
    <<: *booster
  majority:
    label: Commonest training class
    estimator: sklearn.dummy:DummyClassifier
    kinds: [vectors, strings, trees, series, matrix]
    spaces: [raw]
  rbf-svr: &rbf-svr
    label: RBF SVR
    estimator: goodsim.regressors.rivals:RbfSVR
    params: { tol: 0.02 } # at a large C, the usual 0.001 takes four times as long for the same error
    grid: [{ C: [0.003, 0.03, 0.3, 3, 30, 300, 3e3], gamma_d: *widths, epsilon: 0.1 }]
    start_within: { C: [0.3, 30], gamma_d: [0.25, 4] }
    refine: { epsilon: [0.3, 0.03, 0.01] }
    <<: &tuned-on-2000 { spaces: [standard, arcsinh], tuning_rows: 2000 }
  kernel-ridge:
    label: Kernel ridge
    estimator: goodsim.regressors.rivals:RbfRidge
    grid: [{ alpha: [100, 10, 1, 0.1, 0.01, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8], gamma_d: *widths }]
    start_within: { alpha: [1e-4, 1], gamma_d: [0.25, 4] }
    <<: *tuned-on-2000
  kar-jain:
    label: Kar and Jain, Gaussian
    estimator: goodsim:Gaussian
    grid: [{ scale: [2, 1, 0.5, 0.25] }]
    classifiers: [linear]
    landmarks: 1000
    tuning_rows: 2000
  ridge:
    label: Ridge regression
    estimator: sklearn.linear_model:Ridge
    grid: *ridge-penalties
    <<: *tuned-on-2000
  ngram-ridge:
    label: n-gram ridge
    estimator: goodsim.regressors.rivals:ngram_ridge
    kinds: [strings, trees]
    grid: [{ longest: [3, 6], alpha: [100, 10, 1, 0.1] }]
  mean:
    label: Training mean
    estimator: sklearn.dummy:DummyRegressor
    kinds: [vectors, strings, trees, series, matrix]
    spaces: [raw]
  gaussian: &gaussian
    label: Gaussian L1
    estimator: goodsim:Gaussian
    grid: { scale: [4, 2, 1] }
    spaces: [original]
    classifiers: [linear]
    lams: [100, 30, 10, 3, 1, 0.3, 0.1, 0.03, 0.01]
    patience: 4
    landmarks: 400
    tuning_rows: 5000
    keep_path: true
  gaussian-one-se:
    <<: *gaussian
    label: Gaussian L1, one s.e.
    grid: { scale: [4, 2, 1, 0.5, 0.25] }
    selection: one-standard-error
    keep_path: false
  gaussians:
    <<: *gaussian
    label: Three widths L1
    estimator: goodsim:gaussians
    params: { scales: [0.5, 1, 2] }
    grid: {}
    landmarks: 200
    keep_path: false
  nystroem:
    label: Nyström logistic
    estimator: goodsim.classifiers.nystroem:NystroemLogistic
    note: As many k-means centres as Gaussian L1 has landmarks on the same split.
    grid: [{ gamma_d: [0.06, 0.25, 1, 4], C: [1, 30, 1000] }]
    budget: { share: 1, of: *gaussian }
    <<: *cross-validated
    spaces: [standard]
  landmarks-short: &short
    <<: *landmarks
    label: Short landmarks
    kinds: [vectors]
    params: { family: short }
  landmarks-short-20:
    <<: *short
    label: Short landmarks, 20
    params: { family: short, n_landmarks: 20 }
  landmarks-wide:
    <<: *short
    label: Wide landmarks
    params: { family: wide }
  landmarks-tenth:
    <<: *landmarks
    label: Wide landmarks, a tenth
    kinds: [vectors]
    params: { family: wide }
    note: A tenth as many landmarks as the RBF SVM has support vectors, and at least two for each class.
    budget: { share: 0.1, of: *rbf-svm, least_per_class: 2 }
    regression:
      estimator: goodsim:LandmarkRegressorCV
      params: { family: wide, tuning_rows: 2000 }
      note: A tenth as many landmarks as the RBF SVR has support vectors.
      budget: { share: 0.1, of: *rbf-svr }
  landmarks-pieces: &pieces
    <<: *landmarks
    label: Pieces
    kinds: [strings, trees, series]
    params: { family: pieces }
  landmarks-whole:
    <<: *pieces
    label: Whole items
    params: { family: whole }
  landmarks-100:
    <<: *pieces
    label: Pieces, 100
    params: { family: pieces, n_landmarks: 100 }
    validate_alone: true # so that it can be compared with the others on validation
  ngram-tfidf:
    label: n-gram tf-idf logistic
    estimator: goodsim.classifiers.ngram_tfidf:ngram_tfidf
    kinds: [strings, trees]
    grid: [{ longest: [2, 3, 6, 9], C: [0.1, 1, 10, 100, 1e3, 1e4, 1e5] }]
    start_within: { longest: [3, 6], C: [10, 1e4] }
  ngram-pruned-100:
    label: n-gram logistic, 100
    estimator: goodsim.classifiers.baselines:PrunedNGramLogistic
    note: 100 n-grams, chosen by an L1 penalty.
    kinds: [strings, trees]
    params: { n_landmarks: 100 }
    <<: *pruned-grid
  levenshtein-400: &among-400
    label: Levenshtein, 400
    estimator: goodsim:Levenshtein
    note: The linear classifier chooses its landmarks among 400 random rows.
    kinds: [strings, trees]
    pool_rows: true
    landmarks: 400
    lams: [10, 3, 1, 0.3, 0.1]
  alignment: &alignment
    <<: *among-400
    label: Alignment
    estimator: goodsim:Alignment
    kinds: [strings]
    classifiers: [linear]
    grid: [{ mode: [local, global] }]
  # The same scores for every alphabet.
  alignment-plain:
    <<: *alignment
    label: Alignment, match or not
    params: &match-or-not { matrix: [2, -1], gap_open: 2, gap_extend: 1 }
  liao-noble: &liao-noble
    label: Liao and Noble
    estimator: goodsim:LiaoNoble
    note: Logistic regression on standardised alignment scores with every training sequence.
    kinds: [strings]
    grid: [{ mode: [local, global], sharpness: [0, 0.5], C: [0.1, 1, 10, 100, 1000] }]
    start_within: { C: [10, 100] }
  liao-noble-local:
    <<: *liao-noble
    label: Liao and Noble, local only
    grid: [{ mode: [local], sharpness: [0, 0.5], C: [0.1, 1, 10, 100, 1000] }]
  liao-noble-plain: { <<: *liao-noble, label: "Liao and Noble, match or not", params: *match-or-not }
  edit-kernel:
    <<: *alignment
    label: Edit kernel
    estimator: goodsim:EditKernel
    grid: [{ power: [0.03, 0.1] }]
  dtw:
    label: DTW
    estimator: goodsim:DTW
    kinds: [series]
    pool_rows: true
    n_neighbors: 1
    lams: [1, 0.3, 0.1, 0.03, 0.01]
    grid: [{ window: [0, 0.05, 0.2, 1] }]
  dtw-1nn:
    label: 1-NN with DTW
    estimator: goodsim:DTW
    kinds: [series]
    pool_rows: true
    classifiers: [knn]
    n_neighbors: 1
  precomputed:
    label: Given similarity
    estimator: goodsim.similarities.precomputed:Precomputed
    kinds: [matrix]
    lams: [30, 10, 3, 1, 0.3, 0.1, 0.03]
    patience: 4
    inner_folds: 3
  svm-clip: &spectrum
    label: SVM, clipped
    estimator: goodsim.classifiers.spectrum:SpectrumSVM
    kinds: [matrix]
    params: { spectrum: clip }
    grid: [{ C: [0.01, 0.1, 1, 10, 100, 1000] }]
    inner_folds: 3
  svm-flip: { <<: *spectrum, label: "SVM, flipped", params: { spectrum: flip } }
  svm-shift: { <<: *spectrum, label: "SVM, shifted", params: { spectrum: shift } }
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
