"""Goodness and generalisation bounds, as pure functions. docs/theory.md derives them."""

from goodsim.theory.certificates import binomial_bound, error_certificate
from goodsim.theory.goodness import goodness, hinge_goodness, margins
from goodsim.theory.stability import (
    gesl_bound,
    gesl_kappa,
    sllc_bound,
    sllc_kappa,
    sllc_published_bound,
    sllc_published_kappa,
)

__all__ = [
    "binomial_bound",
    "error_certificate",
    "gesl_bound",
    "gesl_kappa",
    "goodness",
    "hinge_goodness",
    "margins",
    "sllc_bound",
    "sllc_kappa",
    "sllc_published_bound",
    "sllc_published_kappa",
]
