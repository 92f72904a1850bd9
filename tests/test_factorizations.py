"""Lu, Cholesky, Qr, the solvers, eigh and svd, beside LAPACK on the same matrices."""

import numpy
import pytest

from matrices import (any_rank, assert_like_lapack, backward_error, distance, full_rank, hard_condition,
                      skew, spectra, symmetric_with_values, wide, with_values)
from views import Refused, check, driver, output, scattered

scipy = pytest.importorskip("scipy")

# Each compiles a set of kernels, so the shape of other GPUs runs in one precision. For eigh and svd it is
# left to the rigs, which run principalComponents in every shape.
SETUPS = [("", "f4"), ("", "f8"), ("gpu", "f4")]
every_setup = pytest.mark.parametrize("target, dtype", SETUPS)
spectral_setups = pytest.mark.parametrize("target, dtype", SETUPS[:2])
both_precisions = pytest.mark.parametrize("dtype", ["f4", "f8"])
# Either side of a panel, a block and a band.
SIZES = [1, 2, 7, 8, 9, 31, 32, 33, 64, 65, 129]
SHAPES = [(1, 1), (5, 1), (1, 5), (9, 8), (32, 32), (33, 33), (31, 70), (150, 65), (131, 130)]


@pytest.fixture
def random():
    return numpy.random.default_rng(17)


def empty(dtype, *shapes):
    return [numpy.full(shape, 77, dtype) for shape in shapes]


def right_sides(random, a, columns=3):
    """A b whose x is of ordinary size, and room for that."""
    x = random.normal(size=(*a.shape[:-2], a.shape[-1], columns))
    return (a @ x).astype(a.dtype), numpy.full(x.shape, 77, a.dtype)


def lu_error(a, factors, pivots):
    a = a.copy()
    for row, other in enumerate(pivots):
        a[[row, other]] = a[[other, row]]
    return distance((numpy.tril(wide(factors), -1) + numpy.eye(len(a))) @ numpy.triu(factors), a)


@every_setup
def test_lu(random, target, dtype):
    for n in SIZES:
        a, names = full_rank(random, n, n, dtype)
        (b, x), factors, pivots = right_sides(random, a, 19), a.copy(), numpy.zeros(a.shape[:2], "u4")
        driver(target)("lu", a, None, b, x, factors, pivots)
        assert abs(numpy.tril(factors, -1)).max() <= 1.0001
        for i, name in enumerate(names):
            theirs = scipy.linalg.lu_factor(a[i])
            assert_like_lapack(lu_error(a[i], factors[i], pivots[i]), lu_error(a[i], *theirs), dtype, n, name)
            solved = scipy.linalg.lu_solve(theirs, b[i])
            assert_like_lapack(*(backward_error(a[i], y, b[i]) for y in (x[i], solved)), dtype, n, name)


def test_lu_of_a_large_batch_of_tiny_matrices(random):
    a = random.integers(-3, 4, (33001, 3, 3)).astype("f4")
    status, (b, x) = numpy.zeros(len(a), "u4"), right_sides(random, a)
    driver("" if "NVIDIA" in driver().device else "gpu")("lu", a, status, b, x)
    is_regular = numpy.linalg.det(wide(a)).round() != 0
    assert ((status == 0) == is_regular).all()
    assert abs(a @ x - b)[is_regular].max() < 1e-4


def test_lu_with_panels_that_local_memory_makes_narrow(random):
    a = random.normal(size=(700, 700)).astype("f4")
    factors, pivots = a.copy(), numpy.zeros(700, "u4")
    driver("gpu")("lu", a, None, None, None, factors, pivots)
    theirs = lu_error(a, *scipy.linalg.lu_factor(a))
    assert_like_lapack(lu_error(a, factors, pivots), theirs, "f4", 700, "random")


@both_precisions
def test_solve_is_as_accurate_as_lapack(random, dtype):
    n, small = 200, 5 if dtype == "f4" else 10
    wilkinson = numpy.eye(20) - numpy.tri(20, k=-1)
    wilkinson[:, -1] = 1
    for a in [with_values(random, n, n, spectra(n, hard_condition(dtype))["graded"]),
              scipy.linalg.hilbert(small),
              random.normal(size=(n, n)) * 10 ** random.uniform(-12, 12, (n, 1)), wilkinson,
              numpy.triu(100 * random.normal(size=(6, 6)), 1) + numpy.eye(6)]:
        a = a.astype(dtype)
        expected = random.normal(size=(len(a), 8))
        b, x = (wide(a) @ expected).astype(dtype), *empty(dtype, expected.shape)
        driver()("solve", a, b, x)
        theirs = scipy.linalg.lu_solve(scipy.linalg.lu_factor(a), b)
        assert distance(x, expected) <= 10 * distance(theirs, expected)
        assert (abs(wide(a) @ x - b) <= 4 * numpy.finfo(dtype).eps * (abs(a) @ abs(x) + abs(b))).all()


@every_setup
def test_determinant_and_condition(random, target, dtype):
    for n in 1, 2, 9, 70:
        a = numpy.array([with_values(random, n, n, spectra(n, 1000)["graded"] * scale)
                         for scale in (1, 30, 30, 30, 1e-20, 1e20, 0)], dtype)
        value, sign, logarithm, condition = empty(dtype, *[len(a)] * 4)
        status, pivots = numpy.zeros(len(a), "u4"), numpy.zeros(a.shape[:2], "u4")
        driver(target)("lu", a, status, None, None, a.copy(), pivots, value, sign, logarithm, condition)
        expected = numpy.linalg.slogdet(a.astype("f8"))
        assert (sign == expected[0]).all() and list(status) == [0] * 6 + [1]
        tolerance = 1e4 * numpy.finfo(dtype).eps
        numpy.testing.assert_allclose(logarithm, expected[1], atol=tolerance, rtol=4 * numpy.finfo(dtype).eps)
        numpy.testing.assert_allclose(value[[1, 2, 3, 6]], numpy.linalg.det(a[[1, 2, 3, 6]]), rtol=tolerance)
        share = condition[:6] / numpy.linalg.cond(a[:6].astype("f8"), 1)
        assert (share > 0.3).all() and (share < 1.01).all() and condition[6] == numpy.inf


@both_precisions
def test_solve_triangular(random, dtype):
    for n in 1, 32, 33, 100:
        for kind, (lower, unit) in enumerate([(True, False), (False, False), (True, True), (False, True)]):
            a = (random.normal(size=(2, n, n)) / n ** 0.5 + 3 * numpy.eye(n)).astype(dtype)
            b, x = random.normal(size=(n, 17)).astype(dtype), output(random, (2, n, 17), dtype)
            expected = [scipy.linalg.solve_triangular(one, b, lower=lower, unit_diagonal=unit) for one in a]
            used = numpy.tri(n, k=-unit, dtype=bool)
            a[:, ~(used if lower else used.T)] = numpy.nan
            driver()("solve_triangular", scattered(random, a), kind, b, x)
            check(x, expected, atol=50 * numpy.finfo(dtype).eps)


@every_setup
def test_cholesky(random, target, dtype):
    for n in SIZES + [300]:
        kinds = spectra(n, hard_condition(dtype) / 4)
        a = numpy.array([symmetric_with_values(random, values) for values in kinds.values()], dtype)
        scales = 2.0 ** random.integers(-20, 20, n)
        a[-1] *= scales * scales[:, None]
        (b, x), lower, (value, logarithm) = right_sides(random, a), a.copy(), empty(dtype, len(a), len(a))
        half = numpy.where(numpy.tri(n), a, numpy.nan).astype(dtype)
        driver(target)("cholesky", half, None, b, x, lower, value, logarithm)
        assert not numpy.triu(lower, 1).any()
        for i, name in enumerate(kinds):
            theirs = scipy.linalg.cholesky(a[i], lower=True)
            assert_like_lapack(*(distance(wide(f) @ wide(f).T, a[i]) for f in (lower[i], theirs)), dtype, n,
                               name)
            solved = scipy.linalg.cho_solve((theirs, True), b[i])
            assert_like_lapack(*(backward_error(a[i], y, b[i]) for y in (x[i], solved)), dtype, n, name)
        assert logarithm[3] == pytest.approx(numpy.log(kinds["repeated"]).sum(), rel=1e-5, abs=1e-5)
        assert n > 65 or value[3] == pytest.approx(kinds["repeated"].prod(), rel=1e-4)


@both_precisions
@pytest.mark.parametrize("n", [45, 100])
def test_cholesky_of_enough_matrices_to_fill_a_gpu(random, dtype, n):
    a = random.normal(size=(700, n, 2 * n))
    a = (a @ a.transpose(0, 2, 1)).astype(dtype)
    (b, x), lower = right_sides(random, a), a.copy()
    driver("")("cholesky", a, None, b, x, lower, *empty(dtype, len(a), len(a)))
    assert abs(lower - numpy.linalg.cholesky(wide(a))).max() < n * numpy.finfo(dtype).eps * (2 * n) ** 0.5


@every_setup
def test_qr(random, target, dtype):
    for m, n in SHAPES + [(1100, 9)]:
        a, names = any_rank(random, m, n, dtype)
        q, r = empty(dtype, (len(a), m, min(m, n)), (len(a), min(m, n), n))
        driver(target)("qr", a, numpy.zeros(len(a), "u4"), None, None, q, r)
        assert not numpy.tril(r, -1).any()
        for i, name in enumerate(names):
            their_q, their_r = scipy.linalg.qr(a[i], mode="economic")
            assert_like_lapack(distance(wide(q[i]) @ r[i], a[i]), distance(wide(their_q) @ their_r, a[i]),
                               dtype, max(m, n), name)
            assert_like_lapack(skew(q[i]), skew(their_q), dtype, max(m, n), name)
            if name in ("random", "identity"):
                numpy.testing.assert_allclose(r[i], their_r, atol=1e-3)


@both_precisions
@pytest.mark.parametrize("m, n", [(1, 1), (40, 33), (300, 140), (20, 50), (2500, 3), (30001, 40)])
def test_least_squares_does_not_square_the_condition(random, dtype, m, n):
    a = numpy.array([with_values(random, m, n, spectra(min(m, n), condition)["graded"])
                     for condition in (10, hard_condition(dtype) / 10)], dtype)
    expected = random.normal(size=(2, min(m, n), 4))
    if m < n:  # the shortest solution is a combination of the rows
        expected = a.transpose(0, 2, 1) @ expected
    b = a.astype("f8") @ expected
    if m > n:  # a residual, for the tame one
        q, noise = numpy.linalg.qr(a[0].astype("f8"))[0], random.normal(size=(m, 4)) / m ** 0.5
        b[0] += noise - q @ (q.T @ noise)
    b = b.astype(dtype)
    for call in ["least_squares"] + ["qr"] * (m >= n):
        x = output(random, expected.shape, dtype)
        driver()(call, a, None, b, x)
        for i in range(2):
            theirs = scipy.linalg.lstsq(a[i], b[i], cond=0, lapack_driver="gelsy")[0]
            assert distance(x[i], expected[i]) <= 10 * max(distance(theirs, expected[i]),
                                                           numpy.finfo(dtype).eps)


@pytest.mark.parametrize("target, dtype, m, n", [("gpu", "f4", 9001, 5), ("gpu", "f4", 40000, 64),
                                                 ("", "f8", 70000, 64)])
def test_tall_least_squares_whose_rows_and_columns_have_any_scale(random, target, dtype, m, n):
    scales = 2.0 ** random.integers(-90, 90, n)
    plain = (random.normal(size=(2, m, n)) * numpy.geomspace(1e-3, 1, m)[:, None]).astype(dtype)
    plain[1, : m // 2, 1] = 0
    b = random.normal(size=(2, m, 2)).astype(dtype)
    x = output(random, (2, n, 2), dtype)
    a = scattered(random, (plain * scales).astype(dtype))
    driver(target)("least_squares", a, None, scattered(random, b), x)
    for i in range(2):
        exact = scipy.linalg.lstsq(plain[i].astype("f8"), b[i])[0]
        assert distance(x[i] * scales[:, None], exact) <= 100 * numpy.finfo(dtype).eps


@spectral_setups
def test_eigh(random, target, dtype):
    for n in 1, 2, 3, 21, 32, 33, 64, 65, 130:
        kinds = {name: symmetric_with_values(random, values * random.choice([-1, 1], n))
                 for name, values in spectra(n, hard_condition(dtype)).items()}
        wilkinson = numpy.diag(abs(numpy.arange(n) - n // 2)) + numpy.eye(n, k=1) + numpy.eye(n, k=-1)
        kinds |= {"wilkinson": wilkinson, "huge": wilkinson * 1e30, "tiny": wilkinson / -1e30,
                  "hilbert": scipy.linalg.hilbert(n), "zero": numpy.zeros((n, n)), "ones": numpy.ones((n, n)),
                  "random": symmetric_with_values(random, random.normal(size=n))}
        a = numpy.array(list(kinds.values()), dtype)
        values, alone, vectors = empty(dtype, a.shape[:2], a.shape[:2], a.shape)
        driver(target)("eigh", numpy.where(numpy.tri(n), a, numpy.nan).astype(dtype), values, vectors)
        assert (numpy.diff(values) >= 0).all()
        for i, name in enumerate(kinds):
            results = (values[i], vectors[i]), scipy.linalg.eigh(a[i], driver="evd" if n > 1 else "ev")
            assert_like_lapack(*(distance(wide(v) * w @ wide(v).T, a[i]) for w, v in results), dtype, n, name)
            assert_like_lapack(*(skew(v) for _, v in results), dtype, n, name)
        if n == 21:
            driver(target)("eigenvalues", a, alone)
            assert (alone == values).all()


@pytest.mark.parametrize("dtype, count", [("f4", 1), ("f8", 900)])  # a few get Jacobi's method
def test_eigh_of_small_matrices_by_a_whole_group(random, dtype, count):
    a = numpy.array([symmetric_with_values(random, numpy.arange(21) - 10.0)] * count, dtype)
    values, vectors = empty(dtype, a.shape[:2], a.shape)
    driver("gpu")("eigh", a, values, vectors)
    tolerance = 1000 * numpy.finfo(dtype).eps
    assert values[-1] == pytest.approx(numpy.arange(21) - 10, abs=tolerance)
    assert vectors[-1] * values[-1] @ vectors[-1].T == pytest.approx(a[-1], abs=tolerance)


@spectral_setups
def test_svd(random, target, dtype):
    for m, n in SHAPES:
        (a, names), k = any_rank(random, m, n, dtype), min(m, n)
        u, s, alone, vt = empty(dtype, (len(a), m, k), (len(a), k), (len(a), k), (len(a), k, n))
        driver(target)("svd", a, u, s, vt)
        assert (numpy.diff(s) <= 0).all() and not numpy.signbit(s).any()
        for i, name in enumerate(names):
            results = (u[i], s[i], vt[i]), scipy.linalg.svd(a[i], full_matrices=False)
            assert_like_lapack(*(distance(wide(x) * w @ y, a[i]) for x, w, y in results), dtype, max(m, n),
                               name)
            assert_like_lapack(*(max(skew(x), skew(y.T)) for x, _, y in results), dtype, max(m, n), name)
        if k == 31:
            driver(target)("singular_values", a, alone)
            assert (alone == s).all()


@every_setup
def test_least_squares_of_one_nearly_square_matrix(random, target, dtype):
    for m, n, sides in (1, 1, 1), (5, 5, 4), (10, 5, 1), (37, 30, 2):
        a = with_values(random, m, n, numpy.linspace(1, 3, n)).astype(dtype)
        b, x = random.normal(size=(m, sides)).astype(dtype), output(random, (n, sides), dtype)
        status = numpy.ones((), "u4")
        driver(target)("least_squares", a, status, b, x)
        check(x, numpy.linalg.pinv(a.astype("f8")) @ b, atol=50 * numpy.finfo(dtype).eps)
        assert status == 0
        a[:, -1] = 2 * a[:, 0] if n > 1 else 0
        driver(target)("least_squares", a, status, b, x)
        assert status == n


def deficient(random, count, m, n):
    """Whole numbers, often zeros, with a column that is a combination of up to two others."""
    density = random.uniform(0.3, 1, (count, 1, 1))
    a = random.integers(-9, 10, (count, m, n)) * (random.random((count, m, n)) < density)
    a[..., 0] = a[..., 1:3] @ numpy.array([3, -5])[:n - 1]
    a[::2, :, 0] = 7 * a[::2, :, 1]
    a[::2, :, 1] *= 3
    return numpy.take_along_axis(a, random.random((count, 1, n)).argsort(), 2)


@every_setup
def test_every_exactly_singular_matrix_is_reported(random, target, dtype):
    for n in 2, 3, 4, 10, 40:
        count = (400 if target else 4000) // n
        a = deficient(random, count, n + 2, n).astype(dtype, order="C")
        square = a[:, :n].copy()
        for call, matrices in [("lu", square), ("lu", square.transpose(0, 2, 1)), ("qr", a),
                               ("cholesky", a.transpose(0, 2, 1) @ a)]:
            status = numpy.zeros(count, "u4")
            driver(target)(call, matrices, status)
            assert status.all(), f"{call} missed {matrices[status.argmin()]}"


@every_setup
def test_a_small_pivot_alone_does_not_fail_a_matrix(random, target, dtype):
    for n in 3, 11, 32, 33, 150:
        a = random.normal(size=(5, n, n))
        a[:, :, -1] = a[:, :, 0] + numpy.finfo(dtype).eps ** 0.5 * random.normal(size=(5, n))
        a = a[numpy.linalg.cond(a) < 0.1 / numpy.finfo(dtype).eps].astype(dtype)
        status = numpy.ones(len(a), "u4")
        driver(target)("lu", a, status)
        assert len(a) > 0 and not status.any()


@every_setup
@pytest.mark.parametrize("laid_out", [numpy.ascontiguousarray, numpy.asfortranarray,
                                      lambda a: numpy.repeat(a, 2, 1)[:, ::2]])
def test_a_suspect_passes_in_any_layout(random, target, dtype, laid_out):
    n, small = 53, {"f4": 2e-4, "f8": 1e-9}[dtype]
    a = with_values(random, n, n, numpy.linspace(1, 2, n))
    square = a.T @ a + 0.3 / small
    square[numpy.triu_indices(n, 1)] = numpy.nan
    a[:, -1] = a[:, 0] + small * a[:, -1]
    for call, matrix in ("lu", a), ("cholesky", square):
        status = numpy.full((), 77, "u4")
        driver(target)(call, laid_out(matrix.astype(dtype)), status)
        assert status == 0, call


@both_precisions
@pytest.mark.parametrize("n", [257, 610])
def test_verdicts_on_a_few_large_matrices(random, dtype, n):
    """NVIDIA's groups share these. Each batch has a plain matrix, a suspect and a singular one."""
    a = numpy.array([with_values(random, n, n, numpy.linspace(1, 2, n))] * 3)
    small = {"f4": 3e-3, "f8": 1e-8}[dtype]
    squares = a.transpose(0, 2, 1) @ a + numpy.array([0, 0.3 / small, 0])[:, None, None]
    squares[2, -1], squares[2, :, -1] = squares[2, 0], squares[2, :, 0]
    squares[2, -1, -1] = squares[2, 0, 0]
    a[1, :, -1] = a[1, :, 0] + small * a[1, :, -1]
    a = a.astype(dtype)
    a[2, :, -1] = 2 * a[2, :, 0]
    for call, matrices in ("qr", a), ("cholesky", squares.astype(dtype)), ("lu", a.transpose(0, 2, 1)):
        status = numpy.full(3, 77, "u4")
        driver("")(call, matrices, status)
        assert list(status) == [0, 0, n], call
    pivots, estimates = numpy.zeros((3, n), "u4"), empty(dtype, 3, 3, 3, 3)
    driver("")("lu", a, status, None, None, a.copy(), pivots, *estimates)
    share = estimates[3][:2] / numpy.linalg.cond(a[:2].astype("f8"), 1)
    assert list(status) == [0, 0, n] and (share > 0.3).all() and (share < 1.01).all()


@every_setup
def test_tall_least_squares_spoils_only_a_deficient_matrix(random, target, dtype):
    for n, sides in (2, 1), (9, 4), (36, 2), (9, 5):
        a, b = random.normal(size=(3, 90, n)).astype(dtype), random.normal(size=(3, 90, sides)).astype(dtype)
        expected = numpy.linalg.pinv(a.astype("f8")) @ b
        a[1, :, -1], expected[1] = 2 * a[1, :, 0], numpy.nan
        x, status = output(random, expected.shape, dtype), output(random, (3,), "u4")
        driver(target)("least_squares", a, status, b, x)
        check(x, expected, atol=50 * numpy.finfo(dtype).eps)
        check(status, [0, n, 0])


@pytest.mark.parametrize("call, words", [("lu", "singular"), ("cholesky", "not positive definite"),
                                         ("qr", "full rank"), ("least_squares", "full rank")])
@pytest.mark.parametrize("fault", [0, numpy.nan, numpy.inf])
def test_only_the_bad_matrix_is_spoiled_and_named(random, call, words, fault):
    for n in 6, 70:
        a = numpy.array([[symmetric_with_values(random, random.uniform(1, 2, n))] * 3] * 2, "f4")
        b, x = random.normal(size=n).astype("f4"), output(random, (2, 3, n), "f4")
        expected, status = numpy.linalg.solve(a, b[None, None, :, None])[..., 0], output(random, (2, 3), "u4")
        a[1, 1, 4:, 4] = fault
        a[1, 1, :4, 4] = a[1, 1, 4, :4] = 0
        expected[1, 1] = numpy.nan
        driver()(call, scattered(random, a), status, b, x)
        check(x, expected, atol=1e-5)
        check(status, [[0, 0, 0], [0, 5, 0]])
        with pytest.raises(Refused, match=f"matrix 4 of the batch .*{words}.* pivot 4"):
            driver()(call, a, None, b, x)
        if fault != 0 and call == "lu":
            for spectral in "eigenvalues", "singular_values":
                with pytest.raises(Refused, match="matrix 4 of the batch is not finite"):
                    driver()(spectral, a, x)


def test_any_layout_and_empty_arrays(random):
    for batch, m, n in [((2, 3), 7, 5), ((2, 1), 4, 6), ((0,), 3, 3), ((2,), 0, 0), ((), 3, 0), ((), 0, 3)]:
        a, k = scattered(random, random.normal(size=(*batch, m, n)).astype("f4")), min(m, n)
        u, s, vt, q, r = (output(random, (*batch, *shape), "f4")
                          for shape in [(m, k), (k,), (k, n), (m, k), (k, n)])
        driver()("svd", a, u, s, vt)
        numpy.testing.assert_allclose(u * s[..., None, :] @ vt, a, atol=1e-5)
        driver()("qr", a, None, None, None, q, r)
        numpy.testing.assert_allclose(q @ r, a, atol=1e-5)
        for view in u, s, vt, q, r:
            check(view, view.copy())

        b = random.normal(size=(4, *batch, m, 2)).astype("f4")
        x = output(random, (4, *batch, n, 2), "f4")
        driver()("least_squares", a, None, b, x)
        check(x, numpy.linalg.pinv(a) @ b, atol=1e-4)

        square = scattered(random, a @ a.swapaxes(-1, -2) + numpy.eye(m, dtype="f4"))
        values, vectors = output(random, (*batch, m), "f4"), output(random, square.shape, "f4")
        driver()("eigh", square, values, vectors)
        numpy.testing.assert_allclose(square @ vectors, vectors * values[..., None, :], atol=1e-4)
        check(values, numpy.linalg.eigvalsh(square), atol=1e-4)
        for call in "lu", "cholesky":
            x = scattered(random, b)
            driver()(call, square, None, x, x)
            check(x, numpy.linalg.inv(square) @ b, atol=1e-5)


def test_wrong_arrays_are_explained():
    a, b = numpy.ones((3, 4), "f4"), numpy.ones(3, "f4")
    for arguments, words in [(("lu", a, None), "Lu: a has the shape 3x4, but must end in a square"),
                             (("qr", a.astype("i4"), None), "a holds int"),
                             (("qr", a, numpy.zeros(1, "u4"), b, a[0]), "call least_squares"),
                             (("least_squares", a, None, b, b.copy()), "x has 3 elements, but needs 4"),
                             (("singular_values", a, b.astype("f8")), "s holds double"),
                             (("eigenvalues", a[:, :3], a[0, :3]), "a and values overlap")]:
        with pytest.raises(Refused, match=words):
            driver()(*arguments)
