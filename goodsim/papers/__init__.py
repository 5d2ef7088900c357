"""What only the published experiments need. The rest of goodsim reaches it by import string alone.

Each subject's folder has its studies, which `KINDS` lists, and their tables and figures in `report.py`.
No job's digest holds a `report.py`, so a change there reruns no study.
"""

KINDS = {
    "sllc-bound": "goodsim.papers.bounds.study:SllcBound",
    "gesl-bound": "goodsim.papers.bounds.study:GeslBound",
    "certificates": "goodsim.papers.certificates.study:Certificates",
    "coverage": "goodsim.papers.certificates.checks:Coverage",
    "stability": "goodsim.papers.certificates.checks:Stability",
    "agreement": "goodsim.papers.certificates.checks:Agreement",
    "goodness": "goodsim.papers.goodness.study:Goodness",
    "averaging": "goodsim.papers.goodness.study:Averaging",
    "kernel-margin": "goodsim.papers.goodness.study:KernelMargin",
    "parities": "goodsim.papers.goodness.study:Parities",
    "useless-similarities": "goodsim.papers.goodness.study:UselessSimilarities",
    "sample-sizes": "goodsim.papers.goodness.study:SampleSizes",
    "condensing": "goodsim.papers.questions.study:Condensing",
    "planted-clusters": "goodsim.papers.questions.study:PlantedClusters",
    "clusterings": "goodsim.papers.questions.study:Clusterings",
    "two-views": "goodsim.papers.questions.study:TwoViews",
    "indefinite": "goodsim.papers.variants.study:Indefinite",
    "sllc-variants": "goodsim.papers.variants.study:SllcVariants",
    "online": "goodsim.papers.variants.study:Online",
}
