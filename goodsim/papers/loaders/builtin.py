"""Vector data sets that need no download."""

import numpy as np
from sklearn.datasets import load_breast_cancer, make_circles


def rings(n: int = 1000) -> tuple[np.ndarray, np.ndarray]:
    """Two concentric rings. The paper does not give its generator; this one is ours."""
    return make_circles(n, factor=0.5, noise=0.05, random_state=0)


def wdbc() -> tuple[np.ndarray, np.ndarray]:
    """The Wisconsin diagnostic breast cancer set that scikit-learn ships. It is not the paper's BREAST."""
    return load_breast_cancer(return_X_y=True)
