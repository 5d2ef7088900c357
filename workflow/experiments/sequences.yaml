# Strings, trees and series. docs/sequences.md has the data sets' credits and licences.

experiments:
  sequences:
    datasets:
      [words, digits, glycans, chromosomes, peptides, ep300, scop, arrowhead, gunpoint, italy-power, acsf1,
       basic-motions, beef, japanese-vowels, osu-leaf, pickup-gesture]
    methods:
      [landmarks, landmarks-100, levenshtein-400, alignment, alignment-plain, liao-noble, liao-noble-local,
       liao-noble-plain, dtw, dtw-1nn, ngram-logistic, ngram-tfidf, ngram-pruned-100, majority]
    leave_out: # only proteins get a matrix, and some are too slow
      words: [alignment, liao-noble, liao-noble-local]
      ep300: [alignment, liao-noble, liao-noble-local]
      digits: &many-classes [alignment, liao-noble, liao-noble-local, ngram-logistic, ngram-pruned-100]
      chromosomes: *many-classes
      peptides: [alignment-plain, liao-noble-plain, liao-noble-local]
      scop: [alignment-plain, liao-noble-plain, liao-noble, ngram-logistic, levenshtein-400]
    metrics: [accuracy, roc_auc]
    lead_with: { peptides: roc_auc, ep300: roc_auc, scop: roc_auc }
    reference: [ngram-logistic, ngram-tfidf, dtw-1nn]
    splits: 3

# `independent_rows` keeps each given test set whole, as in the published figures, though a few rows repeat.
datasets:
  peptides:
    label: Peptides
    kind: strings
    files:
      AMP:
        - url: https://raw.githubusercontent.com/dan-veltri/amp-scanner-v2/933052e2365631fe93098892120ee535e0ba381a/original-dataset/AMP.tr.fa
          name: ampscanner/AMP.tr.fa
          sha256: 9cccc769cf4278898d6a629db8065bdf3f6b7ad8a586cf6be493f4502c918c4b
        - url: https://raw.githubusercontent.com/dan-veltri/amp-scanner-v2/933052e2365631fe93098892120ee535e0ba381a/original-dataset/AMP.eval.fa
          name: ampscanner/AMP.eval.fa
          sha256: 482b7af2c1b90575d8d78583f1fdc3511195a369e2cceb4b19a0475ec13155fa
      DECOY:
        - url: https://raw.githubusercontent.com/dan-veltri/amp-scanner-v2/933052e2365631fe93098892120ee535e0ba381a/original-dataset/DECOY.tr.fa
          name: ampscanner/DECOY.tr.fa
          sha256: e4b31fd721f0e60f4e2d88084f72030e584ab827d90362472c36c7b6224b7020
        - url: https://raw.githubusercontent.com/dan-veltri/amp-scanner-v2/933052e2365631fe93098892120ee535e0ba381a/original-dataset/DECOY.eval.fa
          name: ampscanner/DECOY.eval.fa
          sha256: 86914571fee31c0311b02ed0fce5c93ba5d2f83ac6f001087ab2f68c855c1fe5
    test_files:
      AMP:
        url: https://raw.githubusercontent.com/dan-veltri/amp-scanner-v2/933052e2365631fe93098892120ee535e0ba381a/original-dataset/AMP.te.fa
        name: ampscanner/AMP.te.fa
        sha256: f25809eef0a24e58267b70f40f29be64d85bbe6a3968e5c04eab3f43518b2ae4
      DECOY:
        url: https://raw.githubusercontent.com/dan-veltri/amp-scanner-v2/933052e2365631fe93098892120ee535e0ba381a/original-dataset/DECOY.te.fa
        name: ampscanner/DECOY.te.fa
        sha256: ecc7753a2991c0a312d478227208484365fb218091047c1bb49f1243044724a3
    split: { validation: 708, stratify: true, independent_rows: true } # as many as the authors validate on
    compare_with: peptides
  ep300:
    label: EP300
    kind: strings
    file:
      url: https://raw.githubusercontent.com/QData/FastSK/d275a232cea129299021051cd6ac94d2296e83c8/data/EP300.train.fasta
      name: fastsk/EP300.train.fasta
      sha256: 8857a47831c6b576575163ad6850f5b40f179b497a70cd2ef11033d8706eb5f1
    test_file:
      url: https://raw.githubusercontent.com/QData/FastSK/d275a232cea129299021051cd6ac94d2296e83c8/data/EP300.test.fasta
      name: fastsk/EP300.test.fasta
      sha256: 8c5702c454d47f5e3b6791861db2d752a86b074b40fa016c1694116a38d601dd
    split: { stratify: true, independent_rows: true }
    compare_with: ep300
    note: Upper-cased, because letter case goes with the label in the files.
  scop:
    label: SCOP 1.1
    kind: strings
    file:
      url: https://raw.githubusercontent.com/QData/FastSK/d275a232cea129299021051cd6ac94d2296e83c8/data/1.1.train.fasta
      name: fastsk/1.1.train.fasta
      sha256: 3c909a6509494972d3603f7a530cf43d50a61a517809e4447659e54139083a10
    test_file:
      url: https://raw.githubusercontent.com/QData/FastSK/d275a232cea129299021051cd6ac94d2296e83c8/data/1.1.test.fasta
      name: fastsk/1.1.test.fasta
      sha256: 6255077490422362dd7dc4f7019b8ab25ffcab5bc899917229bc794f32361335
    split: { stratify: true, independent_rows: true }
    compare_with: scop
    note: Only 8 of the 1,235 test strings are positive, so the AUC is noisy and the accuracy means nothing.
  arrowhead:
    label: ArrowHead
    kind: series
    file:
      url: https://raw.githubusercontent.com/aeon-toolkit/aeon/a101ddc8b35a65441609b45c9bcce5aeafa0c131/aeon/datasets/data/ArrowHead/ArrowHead_TRAIN.ts
      name: aeon/ArrowHead_TRAIN.ts
      sha256: a83c470aaf611a5f5284377cce27a5fc9f6292bc3d110257b0fd4905ced5ee72
    test_file:
      url: https://raw.githubusercontent.com/aeon-toolkit/aeon/a101ddc8b35a65441609b45c9bcce5aeafa0c131/aeon/datasets/data/ArrowHead/ArrowHead_TEST.ts
      name: aeon/ArrowHead_TEST.ts
      sha256: 5417dab42626d41df5e435bb22458c2df40dfad4bcd3b59559bbe72e20e84904
    split: &few-rows { inner_folds: 3, stratify: true, independent_rows: true }
    compare_with: arrowhead
  gunpoint:
    label: GunPoint
    kind: series
    file:
      url: https://raw.githubusercontent.com/aeon-toolkit/aeon/a101ddc8b35a65441609b45c9bcce5aeafa0c131/aeon/datasets/data/GunPoint/GunPoint_TRAIN.ts
      name: aeon/GunPoint_TRAIN.ts
      sha256: f842401779fd9800d247d8b33121a1a4643710a19b24917dbdd9a060ca8630d5
    test_file:
      url: https://raw.githubusercontent.com/aeon-toolkit/aeon/a101ddc8b35a65441609b45c9bcce5aeafa0c131/aeon/datasets/data/GunPoint/GunPoint_TEST.ts
      name: aeon/GunPoint_TEST.ts
      sha256: 79332750788a6227b325b96bd0d70130c8eb707b9731f8d7dec62b7a7d36017e
    split: *few-rows
    compare_with: gunpoint
  italy-power:
    label: ItalyPowerDemand
    kind: series
    file:
      url: https://raw.githubusercontent.com/aeon-toolkit/aeon/a101ddc8b35a65441609b45c9bcce5aeafa0c131/aeon/datasets/data/ItalyPowerDemand/ItalyPowerDemand_TRAIN.ts
      name: aeon/ItalyPowerDemand_TRAIN.ts
      sha256: 341269cb7e6cef96846b30e774580beec79addb93848ba360145219115a74b7c
    test_file:
      url: https://raw.githubusercontent.com/aeon-toolkit/aeon/a101ddc8b35a65441609b45c9bcce5aeafa0c131/aeon/datasets/data/ItalyPowerDemand/ItalyPowerDemand_TEST.ts
      name: aeon/ItalyPowerDemand_TEST.ts
      sha256: 26122451f87dd0387ef90b18bc8a86c041371b8a1c068004922b939971247144
    split: *few-rows
    compare_with: italy-power
  acsf1:
    label: ACSF1
    kind: series
    file:
      url: https://raw.githubusercontent.com/aeon-toolkit/aeon/a101ddc8b35a65441609b45c9bcce5aeafa0c131/aeon/datasets/data/ACSF1/ACSF1_TRAIN.ts
      name: aeon/ACSF1_TRAIN.ts
      sha256: 0646b90dc4843e02baed6b2ba345c5601a4991b6796565489cef1b2d92a7537b
    test_file:
      url: https://raw.githubusercontent.com/aeon-toolkit/aeon/a101ddc8b35a65441609b45c9bcce5aeafa0c131/aeon/datasets/data/ACSF1/ACSF1_TEST.ts
      name: aeon/ACSF1_TEST.ts
      sha256: 93e8aaeb44a10af181d24a156e60da7021193cd990ca28f263fccf3b905bfebf
    split: *few-rows
    compare_with: acsf1
  basic-motions:
    label: BasicMotions
    kind: series
    file:
      url: https://raw.githubusercontent.com/aeon-toolkit/aeon/a101ddc8b35a65441609b45c9bcce5aeafa0c131/aeon/datasets/data/BasicMotions/BasicMotions_TRAIN.ts
      name: aeon/BasicMotions_TRAIN.ts
      sha256: 8dc43cc6306cb679c888c01e26f91772ac4441a916da43bac8b79734a538b9d6
    test_file:
      url: https://raw.githubusercontent.com/aeon-toolkit/aeon/a101ddc8b35a65441609b45c9bcce5aeafa0c131/aeon/datasets/data/BasicMotions/BasicMotions_TEST.ts
      name: aeon/BasicMotions_TEST.ts
      sha256: 79213102bc6fca1a398ad98ce1185dff0208fa3d1465e687f48288946b0ff8dc
    split: *few-rows
    compare_with: basic-motions
  beef:
    label: Beef
    kind: series
    file:
      url: https://raw.githubusercontent.com/time-series-machine-learning/tsml-java/2fee42c5ca73d0f920c26d7be118597cb7de151c/src/main/java/experiments/data/tsc/Beef/Beef_TRAIN.ts
      name: aeon/Beef_TRAIN.ts
      sha256: ba418361b1b3d28f4c3ec971546294678bece32ce985421df2ca7d2559914c59
    test_file:
      url: https://raw.githubusercontent.com/time-series-machine-learning/tsml-java/2fee42c5ca73d0f920c26d7be118597cb7de151c/src/main/java/experiments/data/tsc/Beef/Beef_TEST.ts
      name: aeon/Beef_TEST.ts
      sha256: 691597afc2a930c81ba2d011e0632e758ec64fbe3edb51000135ddc220ffca19
    split: *few-rows
    compare_with: beef
  japanese-vowels:
    label: JapaneseVowels
    kind: series
    file:
      url: https://raw.githubusercontent.com/aeon-toolkit/aeon/a101ddc8b35a65441609b45c9bcce5aeafa0c131/aeon/datasets/data/JapaneseVowels/JapaneseVowels_TRAIN.ts
      name: aeon/JapaneseVowels_TRAIN.ts
      sha256: 68a430eabd919cc77f40b1f5f3bc0dcafacc1486bca9260785aeb7d262cc78cd
    test_file:
      url: https://raw.githubusercontent.com/aeon-toolkit/aeon/a101ddc8b35a65441609b45c9bcce5aeafa0c131/aeon/datasets/data/JapaneseVowels/JapaneseVowels_TEST.ts
      name: aeon/JapaneseVowels_TEST.ts
      sha256: b3d41d6a0ca3bcad3afb9ca7d4365382aa51341e2e58bae2a574babdda5b9462
    split: *few-rows
  osu-leaf:
    label: OSULeaf
    kind: series
    file:
      url: https://raw.githubusercontent.com/aeon-toolkit/aeon/a101ddc8b35a65441609b45c9bcce5aeafa0c131/aeon/datasets/data/OSULeaf/OSULeaf_TRAIN.ts
      name: aeon/OSULeaf_TRAIN.ts
      sha256: 86b9d6e860414ffd26cebc62fff84ffb37fa588ef3e5bf79e4094a437c36ddfc
    test_file:
      url: https://raw.githubusercontent.com/aeon-toolkit/aeon/a101ddc8b35a65441609b45c9bcce5aeafa0c131/aeon/datasets/data/OSULeaf/OSULeaf_TEST.ts
      name: aeon/OSULeaf_TEST.ts
      sha256: 6c549dd354f9e42d5985fa5fab75321ca9acefc7873457e71467fc8a31f107ce
    split: *few-rows
    compare_with: osu-leaf
  pickup-gesture:
    label: PickupGestureWiimoteZ
    kind: series
    file:
      url: https://raw.githubusercontent.com/aeon-toolkit/aeon/a101ddc8b35a65441609b45c9bcce5aeafa0c131/aeon/datasets/data/PickupGestureWiimoteZ/PickupGestureWiimoteZ_TRAIN.ts
      name: aeon/PickupGestureWiimoteZ_TRAIN.ts
      sha256: 4d303d9990df621c066fc454d62626e3721aed008462103500b86b1ac1ca92c8
    test_file:
      url: https://raw.githubusercontent.com/aeon-toolkit/aeon/a101ddc8b35a65441609b45c9bcce5aeafa0c131/aeon/datasets/data/PickupGestureWiimoteZ/PickupGestureWiimoteZ_TEST.ts
      name: aeon/PickupGestureWiimoteZ_TEST.ts
      sha256: a9109bce918e48ee0e924e9cf2fdfdc4de364a3d88ec5e8aa44399ff08b11361
    split: *few-rows
  chromosomes:
    label: Chromosomes
    kind: strings
    load: goodsim.papers.loaders.structured:copenhagen
    split: { stratify: true, independent_rows: true }
    note: Copenhagen's a files train and its b files test.
    files:
      "1":
        url: https://raw.githubusercontent.com/r1chwo0n/sgfcmed/1ad941af08fab9e45b146ebe7f0bcae0e07d3fd5/sgfcmed/chromosome/dif1da.txt
        name: copenhagen/dif1da.txt
        sha256: 9a4b7db6d86fd11839ffaad118b51c963a01043300b199db81f9887ede40b98a
      "2":
        url: https://raw.githubusercontent.com/r1chwo0n/sgfcmed/1ad941af08fab9e45b146ebe7f0bcae0e07d3fd5/sgfcmed/chromosome/dif2da.txt
        name: copenhagen/dif2da.txt
        sha256: e7d159a1eb5d2030f5211c31d81e38719bb6a0fdf9722eb9a88ac362f7767284
      "3":
        url: https://raw.githubusercontent.com/r1chwo0n/sgfcmed/1ad941af08fab9e45b146ebe7f0bcae0e07d3fd5/sgfcmed/chromosome/dif3da.txt
        name: copenhagen/dif3da.txt
        sha256: a12d73d1249f9e56d698b11f11de551f4e2e7ed41699e7d63fadd90305c6d9e9
      "4":
        url: https://raw.githubusercontent.com/r1chwo0n/sgfcmed/1ad941af08fab9e45b146ebe7f0bcae0e07d3fd5/sgfcmed/chromosome/dif4da.txt
        name: copenhagen/dif4da.txt
        sha256: 5c318213f3d04861510b7cbafee128af2e6d8a844501efd7ee54088b7c4e1316
      "5":
        url: https://raw.githubusercontent.com/r1chwo0n/sgfcmed/1ad941af08fab9e45b146ebe7f0bcae0e07d3fd5/sgfcmed/chromosome/dif5da.txt
        name: copenhagen/dif5da.txt
        sha256: dcea6ebfd5a86b1a8a2e8ae1a4ef15befbf4a6023d5b06a0d84a0777af9fb1a3
      "6":
        url: https://raw.githubusercontent.com/r1chwo0n/sgfcmed/1ad941af08fab9e45b146ebe7f0bcae0e07d3fd5/sgfcmed/chromosome/dif6da.txt
        name: copenhagen/dif6da.txt
        sha256: ab9aa54b9663b0586f429c28548a6033e9e2a4a7537c194341ff26e97b73cbc2
      "7":
        url: https://raw.githubusercontent.com/r1chwo0n/sgfcmed/1ad941af08fab9e45b146ebe7f0bcae0e07d3fd5/sgfcmed/chromosome/dif7da.txt
        name: copenhagen/dif7da.txt
        sha256: 7d78f26dd0e0dd0da1a9f9149880e723998071ea64b8b6837a7aa87efc4338f8
      "8":
        url: https://raw.githubusercontent.com/r1chwo0n/sgfcmed/1ad941af08fab9e45b146ebe7f0bcae0e07d3fd5/sgfcmed/chromosome/dif8da.txt
        name: copenhagen/dif8da.txt
        sha256: be91102a9229f6e05f74f1690f48105c3830ffb889a64ed69eaae991cd3433f0
      "9":
        url: https://raw.githubusercontent.com/r1chwo0n/sgfcmed/1ad941af08fab9e45b146ebe7f0bcae0e07d3fd5/sgfcmed/chromosome/dif9da.txt
        name: copenhagen/dif9da.txt
        sha256: d5027b22fd9dea294fef622d4911876a237e1ec5170c55a741c66ec0e9328911
      "10":
        url: https://raw.githubusercontent.com/r1chwo0n/sgfcmed/1ad941af08fab9e45b146ebe7f0bcae0e07d3fd5/sgfcmed/chromosome/dif10da.txt
        name: copenhagen/dif10da.txt
        sha256: 2b4a79a6edf40c723cac2019ed8e112a4f76d1ed83b73b482f47405eeab5f6b8
      "11":
        url: https://raw.githubusercontent.com/r1chwo0n/sgfcmed/1ad941af08fab9e45b146ebe7f0bcae0e07d3fd5/sgfcmed/chromosome/dif11da.txt
        name: copenhagen/dif11da.txt
        sha256: e42ed99ad515c2bb240de5026b7540f5c097adc46a81531a29dab7d4fb60ec5b
      "12":
        url: https://raw.githubusercontent.com/r1chwo0n/sgfcmed/1ad941af08fab9e45b146ebe7f0bcae0e07d3fd5/sgfcmed/chromosome/dif12da.txt
        name: copenhagen/dif12da.txt
        sha256: 11ea7b63229c80c50a07a88e9076b197aaeb173969a728d82766d8a37bec509e
      "13":
        url: https://raw.githubusercontent.com/r1chwo0n/sgfcmed/1ad941af08fab9e45b146ebe7f0bcae0e07d3fd5/sgfcmed/chromosome/dif13da.txt
        name: copenhagen/dif13da.txt
        sha256: 9b9744148090b8e39b367b51237c782c15c259bb94e777add5eafb771710f528
      "14":
        url: https://raw.githubusercontent.com/r1chwo0n/sgfcmed/1ad941af08fab9e45b146ebe7f0bcae0e07d3fd5/sgfcmed/chromosome/dif14da.txt
        name: copenhagen/dif14da.txt
        sha256: 0d44d4c21e52a51891313b32f2bc23bd4b9f63f77d9125af2bd3f9e917df9e8d
      "15":
        url: https://raw.githubusercontent.com/r1chwo0n/sgfcmed/1ad941af08fab9e45b146ebe7f0bcae0e07d3fd5/sgfcmed/chromosome/dif15da.txt
        name: copenhagen/dif15da.txt
        sha256: dc955365102e7e9bf928f72526856944fe2a115272b5e09f1b263a7bfc7dd6de
      "16":
        url: https://raw.githubusercontent.com/r1chwo0n/sgfcmed/1ad941af08fab9e45b146ebe7f0bcae0e07d3fd5/sgfcmed/chromosome/dif16da.txt
        name: copenhagen/dif16da.txt
        sha256: fcb73d4966db3c161c2ebcd3d98fe9ea9871b0d35efaf6905f7ee6346499dfbb
      "17":
        url: https://raw.githubusercontent.com/r1chwo0n/sgfcmed/1ad941af08fab9e45b146ebe7f0bcae0e07d3fd5/sgfcmed/chromosome/dif17da.txt
        name: copenhagen/dif17da.txt
        sha256: cb8171abe813891281456eb467f66c3c548d6a444210d20a5196b36148bd27ee
      "18":
        url: https://raw.githubusercontent.com/r1chwo0n/sgfcmed/1ad941af08fab9e45b146ebe7f0bcae0e07d3fd5/sgfcmed/chromosome/dif18da.txt
        name: copenhagen/dif18da.txt
        sha256: a79106ec9bc8f4e670677283a3dc679cca767ba1675585edbea7093be36c1e2f
      "19":
        url: https://raw.githubusercontent.com/r1chwo0n/sgfcmed/1ad941af08fab9e45b146ebe7f0bcae0e07d3fd5/sgfcmed/chromosome/dif19da.txt
        name: copenhagen/dif19da.txt
        sha256: 9db7ec325018c6ed2937f75f8998bd2165084cdca1bd19440bbe8d7bc5754c28
      "20":
        url: https://raw.githubusercontent.com/r1chwo0n/sgfcmed/1ad941af08fab9e45b146ebe7f0bcae0e07d3fd5/sgfcmed/chromosome/dif20da.txt
        name: copenhagen/dif20da.txt
        sha256: 5f92612ee66b20f243fe3a0f8b2a8fccc92ca8cdcf6ea68c712b150cd8800203
      "21":
        url: https://raw.githubusercontent.com/r1chwo0n/sgfcmed/1ad941af08fab9e45b146ebe7f0bcae0e07d3fd5/sgfcmed/chromosome/dif21da.txt
        name: copenhagen/dif21da.txt
        sha256: 1bb325106789df9c95feab3bace19a03718faef4785d7ca18a93925ac59c43c7
      "22":
        url: https://raw.githubusercontent.com/r1chwo0n/sgfcmed/1ad941af08fab9e45b146ebe7f0bcae0e07d3fd5/sgfcmed/chromosome/dif22da.txt
        name: copenhagen/dif22da.txt
        sha256: 37ab8ef6b3c24f26cbbe5f7d96d7373fa86241144269c93c1708ba27edeecca9
    test_files:
      "1":
        url: https://raw.githubusercontent.com/r1chwo0n/sgfcmed/1ad941af08fab9e45b146ebe7f0bcae0e07d3fd5/sgfcmed/chromosome/dif1db.txt
        name: copenhagen/dif1db.txt
        sha256: 61f3c856395591ca480a0680d9f0fb0aaeb650aad8bf8444f020b74f88e50658
      "2":
        url: https://raw.githubusercontent.com/r1chwo0n/sgfcmed/1ad941af08fab9e45b146ebe7f0bcae0e07d3fd5/sgfcmed/chromosome/dif2db.txt
        name: copenhagen/dif2db.txt
        sha256: c5baaee66059370b0469aa59a76383ce5f3742d7f06be4d6852f836878be1128
      "3":
        url: https://raw.githubusercontent.com/r1chwo0n/sgfcmed/1ad941af08fab9e45b146ebe7f0bcae0e07d3fd5/sgfcmed/chromosome/dif3db.txt
        name: copenhagen/dif3db.txt
        sha256: 2b70f0406238bd3e058db378f0c6ed0c5ace62a1929eb0f4227539693c7f80ab
      "4":
        url: https://raw.githubusercontent.com/r1chwo0n/sgfcmed/1ad941af08fab9e45b146ebe7f0bcae0e07d3fd5/sgfcmed/chromosome/dif4db.txt
        name: copenhagen/dif4db.txt
        sha256: be969d0a2169dd795c1131556cbeda4365ae4baf9c1968918eda19e6d51bd6c8
      "5":
        url: https://raw.githubusercontent.com/r1chwo0n/sgfcmed/1ad941af08fab9e45b146ebe7f0bcae0e07d3fd5/sgfcmed/chromosome/dif5db.txt
        name: copenhagen/dif5db.txt
        sha256: 794ce3d5ad754742e76f851314cbdd0e8e65ed690aecc7e43ca53eafef69207a
      "6":
        url: https://raw.githubusercontent.com/r1chwo0n/sgfcmed/1ad941af08fab9e45b146ebe7f0bcae0e07d3fd5/sgfcmed/chromosome/dif6db.txt
        name: copenhagen/dif6db.txt
        sha256: 9e8fc14d678eb9b8fe7a4a6179d9924295a6c78d89424f87cea96fd404d31de5
      "7":
        url: https://raw.githubusercontent.com/r1chwo0n/sgfcmed/1ad941af08fab9e45b146ebe7f0bcae0e07d3fd5/sgfcmed/chromosome/dif7db.txt
        name: copenhagen/dif7db.txt
        sha256: be06fb9a84e2aa41e6ab94726d6c46a4e1647f801c1cf23c4d0534b47df2779f
      "8":
        url: https://raw.githubusercontent.com/r1chwo0n/sgfcmed/1ad941af08fab9e45b146ebe7f0bcae0e07d3fd5/sgfcmed/chromosome/dif8db.txt
        name: copenhagen/dif8db.txt
        sha256: 7009ab11ea97ff3d3a48f8bf083451e1b4e137d249c0108e94d33cdbd7e1e046
      "9":
        url: https://raw.githubusercontent.com/r1chwo0n/sgfcmed/1ad941af08fab9e45b146ebe7f0bcae0e07d3fd5/sgfcmed/chromosome/dif9db.txt
        name: copenhagen/dif9db.txt
        sha256: 556ff3b3085d7699bec36f4ac33084b0184bca94c9013b8e55a48fcee634ba08
      "10":
        url: https://raw.githubusercontent.com/r1chwo0n/sgfcmed/1ad941af08fab9e45b146ebe7f0bcae0e07d3fd5/sgfcmed/chromosome/dif10db.txt
        name: copenhagen/dif10db.txt
        sha256: b4d3a822d6e91b835dbc4c164dd563532c8d25eac25658d8f2b3c049cde8aefd
      "11":
        url: https://raw.githubusercontent.com/r1chwo0n/sgfcmed/1ad941af08fab9e45b146ebe7f0bcae0e07d3fd5/sgfcmed/chromosome/dif11db.txt
        name: copenhagen/dif11db.txt
        sha256: b56374a33080b6c5c71915b079eae149d5aaab8d480c36092349f865a25b06a7
      "12":
        url: https://raw.githubusercontent.com/r1chwo0n/sgfcmed/1ad941af08fab9e45b146ebe7f0bcae0e07d3fd5/sgfcmed/chromosome/dif12db.txt
        name: copenhagen/dif12db.txt
        sha256: 0568ee3e85adcce2fee66f2448b21b50010e06bb7ae83886e0723de4d97e5eb4
      "13":
        url: https://raw.githubusercontent.com/r1chwo0n/sgfcmed/1ad941af08fab9e45b146ebe7f0bcae0e07d3fd5/sgfcmed/chromosome/dif13db.txt
        name: copenhagen/dif13db.txt
        sha256: 03ffd62e31d531c5b36f03630d7c957b1fc916ce042fa72bab6d001e90dd9d5f
      "14":
        url: https://raw.githubusercontent.com/r1chwo0n/sgfcmed/1ad941af08fab9e45b146ebe7f0bcae0e07d3fd5/sgfcmed/chromosome/dif14db.txt
        name: copenhagen/dif14db.txt
        sha256: 45b3bd1ca75e354fe86820020408f4be9e6abf00bb7c6557c7352a735521ae20
      "15":
        url: https://raw.githubusercontent.com/r1chwo0n/sgfcmed/1ad941af08fab9e45b146ebe7f0bcae0e07d3fd5/sgfcmed/chromosome/dif15db.txt
        name: copenhagen/dif15db.txt
        sha256: e671de64c31e9bd8a1ded0eb93f2a6501260bc6b51ba6e9bf1d64cc718246443
      "16":
        url: https://raw.githubusercontent.com/r1chwo0n/sgfcmed/1ad941af08fab9e45b146ebe7f0bcae0e07d3fd5/sgfcmed/chromosome/dif16db.txt
        name: copenhagen/dif16db.txt
        sha256: 3eaa038b6b66e0c163a432d6c7976e2948c42939fd7b676e4570c1abd2c4bb3a
      "17":
        url: https://raw.githubusercontent.com/r1chwo0n/sgfcmed/1ad941af08fab9e45b146ebe7f0bcae0e07d3fd5/sgfcmed/chromosome/dif17db.txt
        name: copenhagen/dif17db.txt
        sha256: 8076088032307822af406978c1baeee6f1d7f477f2eafc9239e1ec3da9f42cdd
      "18":
        url: https://raw.githubusercontent.com/r1chwo0n/sgfcmed/1ad941af08fab9e45b146ebe7f0bcae0e07d3fd5/sgfcmed/chromosome/dif18db.txt
        name: copenhagen/dif18db.txt
        sha256: 32abdc7b57373c340bed93d663ca6bb5fff54c64b60ef47577e63a6142f17464
      "19":
        url: https://raw.githubusercontent.com/r1chwo0n/sgfcmed/1ad941af08fab9e45b146ebe7f0bcae0e07d3fd5/sgfcmed/chromosome/dif19db.txt
        name: copenhagen/dif19db.txt
        sha256: 123853f38effd256760b2b3de79a1e571a0acd4a84ce35b6f710052a5b00581c
      "20":
        url: https://raw.githubusercontent.com/r1chwo0n/sgfcmed/1ad941af08fab9e45b146ebe7f0bcae0e07d3fd5/sgfcmed/chromosome/dif20db.txt
        name: copenhagen/dif20db.txt
        sha256: cd13b669d20ec6e615143c93b0a077308f2471caaf6dc6d28f47f4022c58e6ee
      "21":
        url: https://raw.githubusercontent.com/r1chwo0n/sgfcmed/1ad941af08fab9e45b146ebe7f0bcae0e07d3fd5/sgfcmed/chromosome/dif21db.txt
        name: copenhagen/dif21db.txt
        sha256: 849f6e21f4df8c84023780cc5ed36b0681a8b35e3816fa15014a279016e76ffe
      "22":
        url: https://raw.githubusercontent.com/r1chwo0n/sgfcmed/1ad941af08fab9e45b146ebe7f0bcae0e07d3fd5/sgfcmed/chromosome/dif22db.txt
        name: copenhagen/dif22db.txt
        sha256: fbaa99485cc4bacfef0356eb40e2eb151b2c7922efc35fb09f91ffeab657c881
