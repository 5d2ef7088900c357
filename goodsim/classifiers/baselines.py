"""Plain scikit-learn classifiers that our methods are measured against."""

from typing import Any

from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline


def ngrams(sequence: Any, longest: int = 3) -> list[str]:
    """The runs of 1 to `longest` symbols of a string or token list, with both ends marked."""
    marked = ["\x02", *map(str, sequence), "\x03"]
    return [
        "\x1f".join(marked[start : start + n]) for n in range(1, longest + 1) for start in range(len(marked) - n + 1)
    ]


def ngram_logistic(C: float = 1.0) -> Pipeline:
    """Logistic regression on the counts of 1- to 3-grams."""
    return make_pipeline(CountVectorizer(analyzer=ngrams), LogisticRegression(C=C, max_iter=5000))
