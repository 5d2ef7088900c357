"""The tables and figures of the published experiments, in the order of the summary."""

from goodsim.papers.bounds import report as bounds
from goodsim.papers.certificates import report as certificates
from goodsim.papers.goodness import report as goodness
from goodsim.papers.published import report as published
from goodsim.papers.questions import report as questions
from goodsim.papers.variants import report as variants

LEADING_TABLES = (published.published_table, published.anchors_table, bounds.bound_table)
FURTHER_TABLES = (certificates.tables, goodness.tables, variants.tables, questions.tables)
FIGURES = (bounds.bound_figures, goodness.figures, variants.figures)
