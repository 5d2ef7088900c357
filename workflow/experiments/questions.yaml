# Condensed neighbours, clustering and two views. See docs/questions.md.

experiments:
  questions:
    studies:
      [condensing-banknote, condensing-breast, condensing-segment, condensing-words, planted-clusters,
       clusterings-ionosphere, clusterings-segment, clusterings-words, two-views-mfeat]

studies:
  condensing-banknote: { kind: condensing, dataset: banknote }
  condensing-breast: { kind: condensing, dataset: breast }
  condensing-segment: { kind: condensing, dataset: segment }
  condensing-words: { kind: condensing, dataset: words, repeats: 2 }
  planted-clusters: { kind: planted-clusters }
  clusterings-ionosphere:
    kind: clusterings
    dataset: ionosphere
    repeats: 5
    params: &clusterings
      similarities:
        gaussian: { label: "before: Gaussian", estimator: "goodsim:Gaussian" }
        lmnn: { label: "after: LMNN", estimator: "goodsim:LMNN" }
        sllc: { label: "after: SLLC", estimator: "goodsim:SLLC" }
  clusterings-segment: { kind: clusterings, dataset: segment, repeats: 5, params: *clusterings }
  clusterings-words:
    kind: clusterings
    dataset: words
    repeats: 5
    params:
      similarities:
        levenshtein: { label: "before: Levenshtein", estimator: "goodsim:Levenshtein" }
        gesl: { label: "after: GESL", estimator: "goodsim:GESL" }
  two-views-mfeat:
    kind: two-views
    dataset: mfeat-views
    repeats: 3
    params: { views: { Zernike: 47, morphological: 6 } }
