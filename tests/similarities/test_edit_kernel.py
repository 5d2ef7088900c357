"""The edit kernel against a sum over listed strings."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from goodsim import EditKernel
from goodsim.edit import shared_outputs

WORDS, LABELS = ["ab", "abb", "aab", "ba", "bba", "b"], [0, 0, 0, 1, 1, 1]


def chances_of_outputs(word, chances, longest):
    """p(s | word) for every s over two symbols up to this length. Row s holds the chance of each place in the word."""
    symbols = ["-ab".index(letter) for letter in word]
    written, found = np.eye(1, len(word) + 1), []
    for _ in range(longest + 1):
        for i, a in enumerate(symbols):
            written[:, i + 1] += written[:, i] * chances[a, 0]
        found.append(written[:, -1] * chances[0, 0])
        longer = [written * chances[0, b] for b in (1, 2)]
        for b, table in enumerate(longer, 1):
            table[:, 1:] += written[:, :-1] * chances[symbols, b]
        written = np.vstack(longer)
    return np.concatenate(found)


@pytest.mark.parametrize("smoothing", [0.1, 2])
def test_it_is_the_sum_over_all_strings(smoothing):
    kernel = EditKernel(smoothing=smoothing).fit(WORDS, LABELS)
    tiny = ["".join(letters) for length in range(4) for letters in product("ab", repeat=length)]
    outputs = np.array([chances_of_outputs(word, kernel.probabilities_, 14) for word in tiny])
    assert np.allclose(outputs.sum(axis=1), 1, atol=1e-3)
    expected = outputs @ outputs.T
    assert np.allclose(np.exp(kernel.log_values(tiny, tiny)), expected, rtol=1e-8, atol=0)
    own = np.sqrt(expected.diagonal())
    assert np.allclose(kernel.set_params(power=0.5).pairwise(tiny, tiny), np.sqrt(expected / own / own[:, None]))


@pytest.fixture(scope="module")
def kernel():
    return EditKernel().fit(WORDS, LABELS)


@given(words=st.lists(st.text("abxé", max_size=12), min_size=1, max_size=25))
def test_it_is_positive_semi_definite(kernel, words):
    gram = kernel.pairwise(words, words)
    assert np.allclose(gram, gram.T, rtol=1e-10, atol=0) and np.allclose(gram.diagonal(), 1)
    assert np.linalg.eigvalsh(gram).min() > -1e-10


def test_the_sum_of_logarithms_is_the_plain_sum():
    rng = np.random.default_rng(0)
    agree, deletes, lines = rng.random((4, 4)) / 3, rng.random(4) / 3, np.empty((2, 10))
    for n, m in product((0, 1, 9), repeat=2):
        pair = rng.integers(1, 4, n, np.uint32), rng.integers(1, 4, m, np.uint32)
        plain = shared_outputs._plain_sum(*pair, agree, deletes, *lines)
        assert shared_outputs._sum_of_logs(*pair, np.log(agree), np.log(deletes), *lines) == pytest.approx(
            np.log(plain)
        )


def test_long_strings_do_not_underflow(kernel):
    # Each further symbol multiplies k with the empty string by nearly the same factor.
    logs = kernel.log_values(["a" * length for length in (100, 101, 2000, 2001)], [""]).ravel()
    assert logs[2] < np.log(1e-308) < logs[0]
    assert logs[3] - logs[2] == pytest.approx(logs[1] - logs[0], rel=1e-6)
