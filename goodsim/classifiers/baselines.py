"""Plain scikit-learn classifiers that our methods are measured against."""

from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline

from goodsim.edit.ngrams import ngrams


def ngram_logistic(C: float = 1.0) -> Pipeline:
    """Logistic regression on the counts of 1- to 3-grams."""
    return make_pipeline(CountVectorizer(analyzer=ngrams), LogisticRegression(C=C, max_iter=5000))
