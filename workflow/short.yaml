# Only the first splits of `structured`, for a slow machine: `--configfile workflow/short.yaml`.
# Its records in results/published were made with it. A longer run has the same first splits.
experiments:
  structured:
    splits: 50
    fewer_splits:
      words: { gesl-pooled: 3, gesl-mean-pooled: 3 }
      glycans: { gesl-pooled: 3 }
datasets:
  digits: { split: { repeats: 1 } }
studies:
  words-by-size: { repeats: 2 }
  words-by-partners: { repeats: 2 }
