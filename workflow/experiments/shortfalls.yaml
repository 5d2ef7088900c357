# Diagnostics of the cells of `paper` that fall short of the published. See docs/reproduction.md.

experiments:
  shortfalls:
    datasets: [ionosphere, splice]
    methods: [lmnn, lmnn-original, lmnn-kpca, lmnn-early, itml, itml-original, itml-kpca, itml-pairs]
    leave_out: { ionosphere: [itml-pairs], splice: [lmnn, lmnn-original, lmnn-kpca, lmnn-early] }
    splits: 100

methods:
  lmnn-original: { <<: *lmnn, label: "LMNN, original space", spaces: [original] }
  lmnn-kpca: { <<: *lmnn, label: "LMNN, KPCA space", spaces: [kpca-ball, kpca-box] }
  lmnn-early: { <<: *lmnn, label: "LMNN, stopped early", grid: { max_iter: [3, 10, 30] } }
  itml-original: { <<: *itml, label: "ITML, original space", spaces: [original] }
  itml-kpca: { <<: *itml, label: "ITML, KPCA space", spaces: [kpca-ball, kpca-box] }
  itml-pairs: { <<: *itml, label: "ITML, 3,000 pairs", params: { n_pairs: 3000 }, grid: { slack: [1e-3, 1e-2, 1e-1, 1, 1e1] } }
