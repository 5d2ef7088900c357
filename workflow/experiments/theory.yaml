# The bounds, and the theory of good similarities, measured. See docs/theory.md.

experiments:
  theory:
    datasets: [breast-w, ionosphere-openml, pima, splice-codes, splice-bases, svmguide1-apart]
    methods:
      [ki, sllc, gaussian, gaussian-one-se, gaussians, rbf-svm, rbf-svm-untuned, linear-svm, logistic, nystroem,
       boosting, majority]
    reference: [rbf-svm]
    studies:
      [certificates-breast, certificates-ionosphere, certificates-pima, certificates-splice, certificates-svmguide1,
       coverage, stability, agreement, goodness-ionosphere,
       goodness-pima, averaging, sample-sizes, useless-similarities, kernel-margin, parities, indefinite-breast,
       indefinite-ionosphere, indefinite-pima, sllc-variants-ionosphere, sllc-variants-splice, online-pima]
    splits: 10

datasets:
  # The papers' files, but with their repeated rows kept apart.
  splice-codes: { label: "SPLICE, codes", file: *splice-training, test_file: *splice-test }
  svmguide1-apart: { label: "SVMGUIDE1, repeats apart", file: *svmguide1-training, test_file: *svmguide1-test }
  splice-bases:
    label: SPLICE, one-hot
    file: *splice-training
    test_file: *splice-test
    categorical:
      [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30,
       31, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47, 48, 49, 50, 51, 52, 53, 54, 55, 56, 57, 58, 59, 60]
    note: SPLICE with a 0/1 feature for each base at each position, in place of LIBSVM's codes 1 to 4.

studies:
  certificates-breast:
    kind: certificates
    dataset: breast
    repeats: 25
    params: &certificates
      sllc: &tuned-sllc
        label: SLLC
        estimator: goodsim:SLLC
        spaces: [kpca-ball, kpca-box]
        grid: &strengths { strength: [0.01, 0.1, 1, 10, 100, 1000] }
        classifiers: [linear]
        lams: [1]
      methods: { sllc: *tuned-sllc, gaussian: *gaussian }
      fixed: { beta: 1, gamma: 1 }
  certificates-ionosphere: { kind: certificates, dataset: ionosphere, repeats: 25, params: *certificates }
  certificates-pima: { kind: certificates, dataset: pima, repeats: 25, params: *certificates }
  certificates-splice: { kind: certificates, dataset: splice, repeats: 5, params: *certificates }
  certificates-svmguide1: { kind: certificates, dataset: svmguide1, repeats: 5, params: *certificates }
  coverage:
    kind: coverage
    repeats: 1
    params:
      trials: 1000
      scenarios:
        overfitted: { n: 40, dimension: 20, separation: 1, beta: 0.01, gamma: 0.1 }
        moderate: { n: 300, dimension: 5, separation: 1.5, beta: 0.01, gamma: 0.1 }
        line: { n: 3000, dimension: 1, separation: 2, beta: 0.6, gamma: 1 }
        large: { n: 10000, dimension: 2, separation: 2, beta: 0.6, gamma: 1 }
  stability:
    kind: stability
    repeats: 1
    params:
      settings: [{ beta: 0.6, gamma: 1 }, { beta: 5, gamma: 1 }, { beta: 60, gamma: 0.1 }, { beta: 0.01, gamma: 0.1 }]
      shares: [1, 0.1]
  agreement: { kind: agreement, repeats: 25 }
  goodness-ionosphere:
    kind: goodness
    dataset: ionosphere
    params: &goodness
      similarities:
        ki: { label: "before: cosine", estimator: "goodsim:Cosine", spaces: [kpca-ball, kpca-box] }
        sllc: { <<: *tuned-sllc, label: "after: SLLC" }
  goodness-pima: { kind: goodness, dataset: pima, params: *goodness }
  averaging: { kind: averaging }
  sample-sizes:
    kind: sample-sizes
    params: { gamma: 0.4, tau: 0.2, sizes: [2, 5, 10, 20, 50, 100, 200, 400] }
  useless-similarities:
    kind: useless-similarities
    repeats: 50
    params: { counts: [1, 4, 16, 64, 256, 1024], gamma: 0.9, landmarks: 2, error: 0.1, most_labels: 100 }
  kernel-margin:
    kind: kernel-margin
    params: { margins: [0.05, 0.1, 0.2, 0.4, 0.8] }
  parities:
    kind: parities
    repeats: 25
    params: { bits: [3, 4, 5, 6, 7, 8] }
  indefinite-breast:
    kind: indefinite
    dataset: breast
    params: &indefinite
      methods:
        sigmoid: { label: Sigmoid, estimator: "goodsim:Sigmoid", spaces: [original], grid: { slope: [0.3, 1, 3] } }
        local:
          label: Local Gaussian
          estimator: goodsim:LocalGaussian
          spaces: [original]
          grid: { share: [0.5, 0.15, 0.05] }
  indefinite-ionosphere: { kind: indefinite, dataset: ionosphere, params: *indefinite }
  indefinite-pima: { kind: indefinite, dataset: pima, params: *indefinite }
  sllc-variants-ionosphere:
    kind: sllc-variants
    dataset: ionosphere
    repeats: 25
    params: &sllc-variants
      methods:
        frobenius: &variant { <<: *tuned-sllc, label: Frobenius, spaces: [kpca-ball] }
        l21: &selecting
          <<: *variant
          label: L2,1
          params: { regularizer: l21 }
          grid: { strength: [0.01, 0.03, 0.1, 0.3, 1, 3] }
        l1: { <<: *selecting, label: L1, params: { regularizer: l1 } }
        half: { <<: *variant, label: "Frobenius, τ = 0.5", params: { reasonable: 0.5 } }
        twentieth: { <<: *variant, label: "Frobenius, τ = 0.05", params: { reasonable: 0.05 } }
  sllc-variants-splice: { kind: sllc-variants, dataset: splice, repeats: 3, params: *sllc-variants }
  online-pima:
    kind: online
    dataset: pima
    params: { strengths: [0.1, 1, 10], passes: [1, 3, 10, 30, 100] }
