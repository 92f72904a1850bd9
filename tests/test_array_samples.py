"""arrayAdd5D, matrixMul and matrixInverse on files that NumPy wrote, against NumPy's own results."""

import pytest

from sdk import sample

np = pytest.importorskip("numpy")


def compute(name, folder, *options, status=0, **arrays):
    """The sample's output file, or its report if it is meant to fail."""
    for option, array in arrays.items():
        np.save(folder / f"{option}.npy", array)
    report = sample(name, "--quick", *(f"--{option}={option}.npy" for option in arrays), "--output=out.npy",
                    *options, cwd=folder, status=status)
    return np.load(folder / "out.npy") if status == 0 else report


def normal(*shape, dtype=np.float32):
    return np.random.default_rng(sum(shape)).standard_normal(shape).astype(dtype)


@pytest.mark.parametrize("a, b", [((2, 3, 4, 5, 6), (2, 1, 4, 1, 6)), ((7, 1), (3, 1, 5)), ((0, 3), (3,))])
def test_add_broadcasts(tmp_path, a, b):
    a, b = normal(*a), normal(*b)
    assert np.array_equal(compute("arrayAdd5D", tmp_path, a=a, b=b), a + b)


def test_add_permutes_b_and_wraps_integers(tmp_path):
    random = np.random.default_rng(1)
    a, b = (random.integers(-2**31, 2**31, shape, np.int32) for shape in [(2, 3, 9, 4, 10), (3, 2, 10, 9, 4)])
    result = compute("arrayAdd5D", tmp_path, "--permute-b=1,0,3,4,2", a=a, b=b)
    assert result.dtype == np.int32 and np.array_equal(result, a + b.transpose(1, 0, 3, 4, 2))


def test_add_keeps_nan_and_infinity(tmp_path):
    a = np.array([np.nan, np.inf, -0.0, 1], np.float32)
    assert np.array_equal(compute("arrayAdd5D", tmp_path, a=a, b=a), a + a, equal_nan=True)


def test_add_explains_and_refuses(tmp_path):
    assert "merge into 1" in sample("arrayAdd5D", "--quick", "--explain", "--step=library")
    assert "2x3" in compute("arrayAdd5D", tmp_path, a=normal(2, 3), b=normal(4), status=2)
    assert "each axis" in sample("arrayAdd5D", "--quick", "--permute-b=0,1,1,3,4", status=2)


@pytest.mark.parametrize("dtype, m, n, k",
                         [("f4", 33, 70, 129), ("f8", 5, 1, 64), ("f4", 3, 4, 0), ("f4", 0, 4, 2)])
def test_product_has_the_precision_of_its_files(tmp_path, dtype, m, n, k):
    a, b = normal(m, k, dtype=dtype), np.asfortranarray(normal(k, n, dtype=dtype))
    result = compute("matrixMul", tmp_path, a=a, b=b)
    assert result.dtype == dtype and result.shape == (m, n)
    assert np.allclose(result, a.astype("f8") @ b, rtol=0, atol=4 * k * np.finfo(dtype).eps)


@pytest.mark.parametrize("values", [[0.1], [0.3, -0.1, 0.7]])
def test_product_passes_where_equal_terms_round_alike(tmp_path, values):
    a = np.resize(np.float32(values), (2, 60000))
    result = compute("matrixMul", tmp_path, a=a, b=np.ones((60000, 2), "f4"))
    assert np.allclose(result, a[0].sum(), rtol=1e-2)


def test_product_of_mismatched_files_names_both(tmp_path):
    report = compute("matrixMul", tmp_path, a=normal(2, 3), b=normal(4, 5), status=2)
    assert "a.npy is 2x3" in report and "b.npy is 4x5" in report


HILBERT = 1 / (1 + np.arange(9) + np.arange(9)[:, None])
BADLY_SCALED = normal(40, 40, dtype="f8") * np.logspace(-20, 20, 40)[:, None]
TRIANGLE = np.triu(100 * normal(6, 6), 1) + np.eye(6, dtype="f4")


@pytest.mark.parametrize("a", [normal(50, 50), normal(5, 7, 7), HILBERT, BADLY_SCALED,
                               np.eye(7, dtype="f4")[::-1], TRIANGLE, TRIANGLE.T],
                         ids=["random", "batch", "hilbert", "badly scaled", "zero diagonal", "upper",
                              "lower"])
def test_inverse(tmp_path, a):
    result, expected = compute("matrixInverse", tmp_path, input=a), np.linalg.inv(a.astype("f8"))
    assert result.dtype == a.dtype
    assert np.all(abs(result - expected) <= 1e-4 * abs(expected).max(axis=-2, keepdims=True))


def test_a_singular_matrix_is_named_and_nothing_is_written(tmp_path):
    a = normal(4, 7, 7)
    a[2, 5] = a[2, 0] + a[2, 1]
    report = compute("matrixInverse", tmp_path, input=a, status=2)
    assert "input.npy: matrix 2" in report and "pivot 5" in report
    assert not (tmp_path / "out.npy").exists()


@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_proportional_rows_are_singular(tmp_path, dtype):
    a = np.array([[-5, -4, 9], [0, 0, -10], [0, 0, 15]], dtype)
    assert "singular" in compute("matrixInverse", tmp_path, input=a, status=2)


@pytest.mark.parametrize("m, n, columns, dtype", [(50, 4, (), "f4"), (5000, 7, (3,), "f8"), (3, 8, (), "f4")])
def test_least_squares(tmp_path, m, n, columns, dtype):
    a, b = normal(m, n, dtype=dtype), normal(m, *columns, dtype=dtype)
    x = compute("leastSquares", tmp_path, "--plot=fit.svg", a=a, b=b)
    assert x.dtype == dtype and "<polyline" in (tmp_path / "fit.svg").read_text()
    np.testing.assert_allclose(x, np.linalg.pinv(a.astype("f8")) @ b, atol=100 * np.finfo(dtype).eps)


@pytest.mark.parametrize("a, b, cause", [(np.ones((9, 2), "f4"), normal(9),
                                          "a.npy: least_squares: the matrix lacks"),
                                         (normal(9, 2), normal(8), "a.npy is 9x2 and b.npy is 8"),
                                         (normal(2, 2), np.float32([1, np.nan]), "b.npy: row 1")])
def test_least_squares_names_the_cause(tmp_path, a, b, cause):
    assert cause in compute("leastSquares", tmp_path, a=a, b=b, status=2)


@pytest.mark.parametrize("m, n, dtype", [(300, 6, "f4"), (5, 20, "f8")])
def test_principal_components(tmp_path, m, n, dtype):
    table = (normal(m, n) * np.arange(1, n + 1) + 1000).astype(dtype)
    axes = compute("principalComponents", tmp_path, "--components=3", input=table)
    expected = np.linalg.svd(table - table.astype("f8").mean(0))[2][:3]
    expected *= np.sign(expected[range(3), abs(expected).argmax(1)])[:, None]
    assert axes.dtype == dtype
    np.testing.assert_allclose(axes, expected, atol=1000 * np.finfo(dtype).eps)


@pytest.mark.parametrize("table, cause", [(np.ones((9, 3)), "no two rows differ"),
                                          (normal(9, 1), "at most 1"),
                                          (np.array([[1, 2], [3, np.inf]]), "row 1, column 1")])
def test_principal_components_names_the_cause(tmp_path, table, cause):
    assert cause in compute("principalComponents", tmp_path, input=table, status=2)
