"""Matrices as LAPACK's own tests make them, and errors in units of epsilon."""

import numpy
import pytest

linalg = pytest.importorskip("scipy.linalg")


def orthogonal(random, m, n):
    return numpy.linalg.qr(random.normal(size=(m, n)))[0]


def spectra(n, condition):
    steps = numpy.linspace(0, 1, n)
    return {"graded": condition ** -steps, "one small": numpy.where(steps < 1, 1, 1 / condition),
            "one large": numpy.where(steps > 0, 1 / condition, 1), "repeated": 1 + numpy.floor(3 * steps),
            "clustered": 1 + steps / condition}


def with_values(random, m, n, values):
    return orthogonal(random, m, len(values)) * values @ orthogonal(random, n, len(values)).T


def symmetric_with_values(random, values):
    vectors = orthogonal(random, len(values), len(values))
    a = vectors * values @ vectors.T
    return (a + a.T) / 2


def hard_condition(dtype):
    return 1e6 if dtype == "f4" else 1e13


def full_rank(random, m, n, dtype):
    """A batch of matrices, and their names."""
    k, extreme = min(m, n), 1e30 if dtype == "f4" else 1e280
    kinds = {name: with_values(random, m, n, values)
             for name, values in spectra(k, hard_condition(dtype)).items()}
    tame = with_values(random, m, n, numpy.linspace(1, 2, k))
    kinds |= {"random": random.normal(size=(m, n)), "huge": tame * extreme, "tiny": tame / extreme,
              "identity": numpy.eye(m, n)}
    if m >= n:
        kinds["scaled columns"] = tame * 10 ** random.uniform(-8, 8, n)
    return numpy.array(list(kinds.values()), dtype), list(kinds)


def any_rank(random, m, n, dtype):
    a, names = full_rank(random, m, n, dtype)
    kinds = {"half the rank": with_values(random, m, n, numpy.ones(min(m, n) // 2)),
             "zero": numpy.zeros((m, n)),
             "ones": numpy.ones((m, n)), "hilbert": linalg.hilbert(max(m, n))[:m, :n],
             "scaled rows": random.normal(size=(m, n)) * 10 ** random.uniform(-8, 8, (m, 1))}
    return numpy.concatenate([a, numpy.array(list(kinds.values()), dtype)]), names + list(kinds)


def wide(a):
    """With more digits, where that is quick."""
    return a.astype("f8" if a.dtype == "f4" or a.size > 40000 else "g")


def size(a):
    """The 2-norm of a residual, or of any matrix."""
    largest = abs(a).max(initial=0)
    return float(largest) * numpy.linalg.norm((a / largest).astype("f8"), 2) if largest != 0 else 0


def distance(got, expected):
    return size(got - expected) / (size(expected) or 1)


def skew(q):
    """How far the columns are from orthonormal."""
    return size(wide(q).T @ wide(q) - numpy.eye(q.shape[1]))


def backward_error(a, x, b):
    return size(wide(a) @ wide(x) - b) / (size(a) * size(x))


def assert_like_lapack(ours, lapacks, dtype, n, what):
    """Within 10 times LAPACK's error, which counts as at least one epsilon, and a few times n epsilon."""
    ours, lapacks = ours / numpy.finfo(dtype).eps, lapacks / numpy.finfo(dtype).eps
    seen = f"{what}, n = {n}: {ours:.3g} epsilon, and LAPACK {lapacks:.3g}"
    # In a matrix of ones all rounding errors are alike, so they either add up or vanish, in LAPACK too.
    assert what == "ones" or ours <= 10 * max(lapacks, 1), seen
    assert ours <= max(4 * n + 4, 2 * lapacks), seen
