"""The kinds of study that the published experiments run."""

from goodsim.papers import bounds, certificates, goodness, questions, variants

KINDS = bounds.KINDS | certificates.KINDS | goodness.KINDS | questions.KINDS | variants.KINDS
