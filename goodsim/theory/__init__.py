"""Goodness, generalisation bounds and certificates, as pure functions. docs/theory.md derives them."""

# ruff: noqa: F401
from goodsim.data.tasks.classification import binomial_bound
from goodsim.data.tasks.regression import conformal_radius
from goodsim.theory.certificates import conformal_certificate, error_certificate
from goodsim.theory.chains import classifier_risk_bound, gesl_chain, l1_margin_bound, sllc_chain
from goodsim.theory.goodness import (
    ReasonableSet,
    class_gaps,
    goodness,
    goodness_curve,
    hinge_goodness,
    margins,
    reasonable_set,
)
from goodsim.theory.robustness import metric_robustness_bound, sllc_robustness_bound
from goodsim.theory.sample_sizes import (
    averaging_points_needed,
    combination_separator,
    combination_sizes,
    labels_needed,
    landmarks_needed,
    separable_error_bound,
)
from goodsim.theory.stability import (
    gesl_bound,
    gesl_kappa,
    sllc_bound,
    sllc_kappa,
    sllc_published_bound,
    sllc_published_kappa,
    sllc_published_size,
)
from goodsim.theory.terms import Terms
from goodsim.theory.training_sets import (
    compression_bound,
    compression_certificate,
    pac_bayes_bound,
    pac_bayes_certificate,
)

__all__ = sorted(name for name, value in dict(globals()).items() if callable(value))
