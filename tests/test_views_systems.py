"""invert, solve and spmv on Views of any layout, beside NumPy."""

import numpy
import pytest

from views import Refused, check, driver, every_target, output, scattered

BATCHES = [(), (1,), (5,), (2, 3), (0,), (3, 1, 2)]


@pytest.fixture
def random():
    return numpy.random.default_rng(1)


def regular(random, batch, n, dtype="f4"):
    """Far from singular, but every step has to pivot. Some of the batch's axes repeat one matrix."""
    own = tuple(1 if random.random() < 0.2 else length for length in batch)
    values = random.uniform(-1, 1, (*own, n, n)) + 4 * n ** 0.5 * numpy.eye(n)[random.permutation(n)]
    return numpy.broadcast_to(scattered(random, values.astype(dtype)), (*batch, n, n))


@every_target
def test_invert(random, target):
    for n in 0, 1, 3, 4, 32, 33, 150:
        for batch in BATCHES * 3:
            a, inverse = regular(random, batch, n), output(random, (*batch, n, n), "f4")
            driver(target)("invert", a, inverse)
            check(inverse, numpy.linalg.inv(a.astype("f8")), atol=1e-6)


@every_target
@pytest.mark.parametrize("n", [4, 70])
def test_only_the_singular_matrix_is_spoiled_and_named(random, target, n):
    for _ in range(10):
        values = regular(random, (2, 3), n) * 2.0 ** random.integers(-20, 20, (2, 3, n, 1)).astype("f4")
        expected, words = numpy.linalg.inv(values.astype("f8")), numpy.zeros((2, 3))
        values[1, 0, 2], expected[1, 0], words[1, 0] = 2 * values[1, 0, 0], numpy.nan, 3
        a, inverse = scattered(random, values), output(random, values.shape, "f4")
        status = output(random, (2, 3), "u4")
        driver(target)("invert_with_status", a, inverse, status)
        check(status, words)
        scales = abs(values).max(-1)[..., None, :]
        inverse *= scales
        check(inverse, expected * scales, atol=1e-5)
    with pytest.raises(Refused, match="matrix 3 of the batch .* pivot 2"):
        driver(target)("invert", a, inverse)


@every_target
@pytest.mark.parametrize("n, factor", [(4, 30), (6, 10), (6, 100), (12, 30), (40, 3)])
def test_triangles_and_scaled_columns_are_inverted_accurately(random, target, n, factor):
    upper = numpy.triu(random.normal(size=(20, n, n)) * factor, 1) + numpy.eye(n)
    sparse = random.integers(-3, 4, (20, n, n)) * (random.random((20, n, n)) < 0.4) + 4 * n * numpy.eye(n)
    scales = 2.0 ** random.integers(-40, 40, (20, 1, n))
    for tame, scale in (upper, 1), (sparse, scales):
        tame = tame.astype("f4")
        a, expected = (tame * scale).astype("f4"), numpy.linalg.inv(tame.astype("f8"))
        for turn in lambda x: x, lambda x: x.transpose(0, 2, 1):
            inverse = numpy.zeros_like(a)
            driver(target)("invert", turn(a), turn(inverse))
            error = inverse * numpy.broadcast_to(scale, (20, 1, n)).transpose(0, 2, 1) - expected
            assert (abs(error).max((1, 2)) <= 1e-4 * abs(expected).max((1, 2))).all()


@pytest.mark.parametrize("of_a, of_b", [((), ()), ((), (4,)), ((4,), ()), ((2, 3), (2, 3)),
                                        ((3, 1), (2,)), ((0,), ())])
def test_solve_broadcasts_the_batches(random, of_a, of_b):
    for n, columns in (3, 3), (4, 1), (40, 5), (3, 0), (0, 2):
        dtype = "f8" if n == 4 else "f4"
        a = regular(random, of_a, n, dtype)
        b = scattered(random, random.normal(size=(*of_b, n, columns)).astype(dtype))
        expected = numpy.linalg.inv(a.astype("f8")) @ b
        x, status = output(random, expected.shape, dtype), output(random, of_a, "u4")
        driver()("solve_with_status", a, b, x, status)
        check(x, expected, atol=8 * numpy.finfo(dtype).eps)
        check(status, 0)


@pytest.mark.parametrize("of_a, of_b", [((), ()), ((3,), ()), ((3,), (3,)), ((2, 1), (1, 4))])
def test_solve_takes_vectors(random, of_a, of_b):
    for n in 3, 40:
        a, b = regular(random, of_a, n), scattered(random, random.normal(size=(*of_b, n)).astype("f4"), True)
        expected = (numpy.linalg.inv(a.astype("f8")) @ b[..., None])[..., 0]
        x = output(random, expected.shape, "f4")
        driver()("solve", a, b, x)
        check(x, expected, atol=1e-6)


@every_target
def test_spmv(random, target):
    for rows, columns in (1, 1), (0, 4), (4, 0), (300, 37), (3, 90000):
        dense = random.integers(-4, 5, (rows, columns)).astype("f4") * (random.random((rows, columns)) < 0.5)
        starts = numpy.concatenate([[0], (dense != 0).sum(1).cumsum()]).astype("u4")
        matrix = columns, starts, dense.nonzero()[1].astype("u4"), dense[dense != 0]
        for batch in BATCHES:
            of_x = batch[random.integers(2):]
            x = scattered(random, random.integers(-4, 5, (*of_x, columns)).astype("f4"), True)
            y, beta = output(random, (*batch, rows), "f4"), random.integers(2)
            expected = 2 * x @ dense.T + beta * y
            driver(target)("spmv", x, y, beta, *matrix)
            check(y, expected)
