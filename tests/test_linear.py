"""The fft and conjugateGradient samples, against NumPy and SciPy."""

import numpy
import pytest
import scipy.io
import scipy.sparse
import scipy.sparse.linalg

from sdk import sample


@pytest.mark.parametrize("shape, options", [((2, 3, 64), ["--step=radix2"]),
                                            ((64,), ["--inverse", "--step=local"]),
                                            ((5, 97), ["--inverse"]), ((3, 1), []), ((0, 8), [])])
def test_fft_agrees_with_numpy(tmp_path, shape, options):
    random = numpy.random.default_rng(1)
    signals = (random.normal(size=shape) + 1j * random.normal(size=shape)).astype(numpy.complex64)
    numpy.save(tmp_path / "in.npy", signals)
    sample("fft", "--quick", "--input=in.npy", "--output=out.npy", *options, cwd=tmp_path)
    result = numpy.load(tmp_path / "out.npy")
    expected = (numpy.fft.ifft if "--inverse" in options else numpy.fft.fft)(signals)
    assert (result.dtype, result.shape) == (numpy.complex64, shape)
    assert numpy.linalg.norm(result - expected) <= 2e-6 * numpy.linalg.norm(expected)


def test_fft_takes_real_and_infinite_input_but_no_scalar(tmp_path):
    numpy.save(tmp_path / "in.npy", numpy.array([[1, 2, 3, 4], [1, numpy.inf, 3, 4]], numpy.float32))
    assert "4 not checked" in sample("fft", "--quick", "--input=in.npy", "--output=out.npy", cwd=tmp_path)
    numpy.testing.assert_allclose(numpy.load(tmp_path / "out.npy")[0], [10, -2 + 2j, -2, -2 - 2j], atol=1e-6)
    numpy.save(tmp_path / "in.npy", numpy.complex64(1))
    assert "last axis" in sample("fft", "--input=in.npy", cwd=tmp_path, status=2)


def solve(folder, matrix, *options, status=0):
    scipy.io.mmwrite(folder / "a.mtx", scipy.sparse.coo_matrix(matrix))
    return sample("conjugateGradient", "--quick", "--input=a.mtx", "--output=x.npy", *options, cwd=folder,
                  status=status)


def chain(n, diagonal):
    return scipy.sparse.diags([-1.0, diagonal, -1.0], [-1, 0, 1], (n, n))


def badly_scaled():
    scales = scipy.sparse.diags(2.0 ** numpy.random.default_rng(2).integers(-6, 6, 300))
    return scales @ chain(300, 2.01) @ scales


@pytest.mark.parametrize("matrix", [chain(500, 2), -chain(30, 3), badly_scaled(), numpy.eye(1),
                                    chain(20, 1.5)],
                         ids=["definite", "negative", "badly scaled", "one row", "mildly indefinite"])
def test_conjugate_gradient_agrees_with_scipy(tmp_path, matrix):
    solve(tmp_path, matrix)
    result = numpy.load(tmp_path / "x.npy")
    expected = scipy.sparse.linalg.spsolve(scipy.sparse.csc_matrix(matrix), numpy.ones(matrix.shape[0]))
    error = numpy.linalg.norm(result - expected)
    assert error <= 1e5 * numpy.finfo(result.dtype).eps * numpy.linalg.norm(expected)


@pytest.mark.parametrize("matrix, options, cause", [
    (numpy.ones((2, 3)), [], "2 x 3"),
    ([[2, 1], [0, 2]], [], "not symmetric"),
    ([[1, 0], [0, 0]], [], "row 2 is all zeros"),
    ([[1, -1], [-1, 1]], [], "singular"),
    (numpy.outer([1, 2, 3], [1, 2, 3]), [], "singular"),
    (scipy.sparse.diags([-1, numpy.random.default_rng(3).normal(size=3000), -1], [-1, 0, 1], (3000, 3000)),
     [],
     "not positive definite"),
    (chain(500, 2), ["--max-iterations=10"], "after 10 iterations")])
def test_conjugate_gradient_gives_up_with_a_message(tmp_path, matrix, options, cause):
    assert cause in solve(tmp_path, matrix, *options, status=2)
    assert not (tmp_path / "x.npy").exists()
