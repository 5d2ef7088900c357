"""What differs between learning classes and learning numbers.

A row of targets is its weight times its share in each class. A standardised number t is held as the shares t and 1 − t,
so that folds, starting rows and the held-out squared error are the same code for both.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from goodsim.landmarks.weights import WeightFit, fit_least_squares, fit_logistic
from goodsim.support.arrays import Floats


@dataclass(frozen=True)
class Goal:
    #: From a model's outputs to the shares that it predicts.
    shares: Callable[[Floats], Floats]
    #: From the mean shares to the outputs of a model without landmarks.
    bias: Callable[[Floats], Floats]
    fit_weights: Callable[[Floats, Floats, float, Floats, float], WeightFit]
    #: A held-out loss that is higher by no more than this is as good.
    negligible: float
    # The rest is for wide landmarks.
    #: Sharpness and ridge. Flat bumps need large weights.
    shapes: tuple[tuple[float, float], ...]
    pulls: tuple[float, ...]
    #: The most L-BFGS steps at each pull on the way, and at the last.
    steps: int
    last_steps: int
    tol: float
    #: A table of up to so many rows would overfit in more steps than were validated, and can afford a teacher.
    few_rows: int


CLASSES = Goal(
    shares=lambda outputs: softmax(outputs, axis=1),
    bias=lambda shares: np.log(shares + 1e-6),
    fit_weights=fit_logistic,
    shapes=((1.5, 0.1), (0.3, 0.01), (4.0, 0.03)),
    pulls=(30.0, 10.0, 3.0, 1.0, 0.3, 0.1, 0.03, 0.01),
    steps=30,
    last_steps=200,
    tol=1e-3,
    few_rows=4000,
    negligible=1e-3,
)
# The best pull shrinks with the noise's variance, which can be a thousandth of the targets'.
NUMBERS = Goal(
    shares=lambda outputs: np.hstack([outputs, 1 - outputs]),
    bias=lambda shares: shares[:1],
    fit_weights=fit_least_squares,
    shapes=((1.5, 3.0), (0.5, 0.3), (15.0, 3.0)),
    pulls=(3.0, 1.0, 0.3, 0.1, 0.03, 0.01, 0.003, 0.001, 0.0003),
    steps=200,
    last_steps=1000,
    tol=3e-6,  # noise makes up most of the loss, so a real gain is a small share of it
    few_rows=0,
    negligible=1e-5,
)
