"""gemm and gemv on Views of any layout, beside NumPy. Small whole numbers keep every sum exact."""

import numpy
import pytest

from views import check, driver, output, scattered

SCALES = [(1, 0), (-0.5, 2), (1, 0), (2, 1), (0, 2)]
# Of the two inputs.
BATCHES = [((), ()), ((), ()), ((3,), (3,)), ((2,), ()), ((2, 1), (3,)), ((2, 3), (2, 3)), ((1,), (2, 2, 2))]


def cases(count, least=0, most=90):
    random = numpy.random.default_rng(1)
    for i in range(count):
        sides = least + (most ** random.uniform(0, 1, 3)).astype(int) * (random.random(3) > 0.03)
        if i % 4 == 0:
            sides = (sides + 7) // 8 * 8
        yield random, sides, BATCHES[i % len(BATCHES)], SCALES[i % len(SCALES)]


def whole_numbers(random, shape, dtype):
    return scattered(random, random.integers(-4, 5, shape).astype(dtype), broadcast=random.random() < 0.4)


def output_for(random, product, dtype, alpha, beta):
    """An output that is NaN if it must not be read, and what it should become."""
    out = output(random, product.shape, dtype)
    out[...] = random.integers(-4, 5, out.shape) if beta else numpy.nan
    return out, (alpha * product + (beta * out if beta else 0)).astype(dtype)


def check_gemm(target, dtype, precision, some_cases):
    for random, (m, n, k), (of_a, of_b), scales in some_cases:
        a, b = whole_numbers(random, (*of_a, m, k), dtype), whole_numbers(random, (*of_b, k, n), dtype)
        c, expected = output_for(random, a.astype("f8") @ b.astype("f8"), dtype, *scales)
        driver(target)("gemm", a, b, c, *scales, precision)
        check(c, expected)


@pytest.mark.parametrize("target, dtype, count", [("", "f4", 70), ("", "f2", 20), ("mali", "f4", 20)])
def test_gemm(target, dtype, count):
    check_gemm(target, dtype, "fp32", cases(count))


@pytest.mark.parametrize("target", ["", "ampere"])
@pytest.mark.parametrize("dtype, precision",
                         [("f2", "fp32"), ("f4", "tf32"), ("f4", "split"), ("f8", "fp32")])
def test_gemm_on_tensor_cores(target, dtype, precision):
    if "NVIDIA" not in driver().device:
        pytest.skip("needs an NVIDIA GPU")
    check_gemm(target, dtype, precision, cases(35, least=128 if precision == "split" else 0))
    long_sums = ((random, (m, n, 3000 + k), *rest) for random, (m, n, k), *rest in cases(7))
    check_gemm(target, dtype, precision, long_sums)


@pytest.mark.parametrize("dtype, precision", [("f2", "fp32"), ("f4", "tf32"), ("f4", "fp32"), ("f8", "fp32")])
def test_thin_products(dtype, precision):
    random = numpy.random.default_rng(1)
    sides = [(70001, 1, 3), (1, 300001, 5)]
    if "NVIDIA" in driver().device:
        sides += [(20001, 13, 6), (9, 30000, 72), (5000, 1, 1024), (1, 4001, 999), (512, 520, 360),
                  (40000, 24, 48), (32, 40000, 40)]
    elif (dtype, precision) not in [("f2", "fp32"), ("f4", "fp32")]:
        pytest.skip("needs an NVIDIA GPU")
    check_gemm("", dtype, precision, ((random, s, ((), ()), scales) for s in sides for scales in SCALES[:2]))


def test_a_gpu_reduces_a_long_product_with_a_tiny_result():
    random = numpy.random.default_rng(1)
    check_gemm("gpu", "f4", "fp32", [(random, (5, 3, 300001), ((), ()), SCALES[0]),
                                     (random, (4, 7, 999), ((200,), ()), SCALES[1])])


@pytest.mark.parametrize("target", ["", "gpu"])
def test_gemv(target):
    for i, (random, (m, n, _), (of_a, of_x), scales) in enumerate(cases(90, most=400)):
        if i % 9 == 2:
            m, n = m % 9, 30000 + n  # in slices
        if i % 30 == 3:
            m, n, of_a, of_x = 140000 + m, n % 5, (), ()  # few terms
        a, x = whole_numbers(random, (*of_a, m, n), "f4"), whole_numbers(random, (*of_x, n), "f4")
        y, expected = output_for(random, (a @ x[..., None])[..., 0], "f4", *scales)
        driver(target)("gemv", a, x, y, *scales)
        check(y, expected)
