"""fft and convolve_separable on Views of any layout, beside NumPy."""

import itertools

import numpy
import pytest

from views import Refused, check, driver, every_target, output, scattered, shapes


@pytest.fixture
def random():
    return numpy.random.default_rng(1)


def signals(random, shape, dtype="c8", broadcast=True):
    values = random.normal(size=shape) + 1j * random.normal(size=shape)
    return scattered(random, values.astype(dtype), broadcast)


def check_spectrum(out, expected):
    check(out, expected, rtol=0, atol=10 * numpy.finfo(out.dtype).eps * numpy.abs(expected).max(initial=0))


# A GPU's kernel is compiled for each length, so there are few. 67 needs Bluestein's algorithm.
@pytest.mark.parametrize("target, dtype, lengths", [("", "c8", [1, 2, 12, 17, 67]), ("", "c16", [1, 12, 67]),
                                                    ("gpu", "c8", [1, 12]), ("mali", "c8", [1, 12])])
def test_fft_along_any_axes(random, target, dtype, lengths):
    for _ in range(40):
        shape = tuple(random.choice(lengths, random.integers(1, 4)))
        axes = tuple(map(int, random.permutation(len(shape))[:random.integers(1, 4)] - len(shape)))
        x, out = signals(random, shape, dtype), output(random, shape, dtype)
        driver(target)("fft_axes", x, axes, out, "forward")
        check_spectrum(out, numpy.fft.fftn(x, axes=axes))
        out[...] = x
        driver(target)("fft_axes", out, axes, out, "inverse")
        check_spectrum(out, numpy.fft.ifftn(x, axes=axes))


@pytest.mark.parametrize("real, complex_", [("f4", "c8"), ("f8", "c16")])
def test_real_ffts_along_any_axes(random, real, complex_):
    for _ in range(40):
        shape = tuple(random.choice([1, 2, 3, 12, 37, 70], random.integers(1, 4)))
        axes = tuple(map(int, random.permutation(len(shape))[:random.integers(1, 4)]))
        x = scattered(random, random.normal(size=shape).astype(real), broadcast=True)
        expected = numpy.fft.rfftn(x, axes=axes)
        out = output(random, expected.shape, complex_)
        driver()("rfft", x, axes, out)
        check_spectrum(out, expected)

        spectrum, out = signals(random, expected.shape, complex_), output(random, shape, real)
        driver()("irfft", spectrum, axes, out)
        check_spectrum(out, numpy.fft.irfftn(spectrum, [shape[axis] for axis in axes], axes))


@pytest.mark.parametrize("real, complex_", [("f4", "c8"), ("f8", "c16")])
def test_a_gpu_takes_the_inner_axes_of_a_small_array_at_once(random, real, complex_):
    cases = [((601, 37, 6), (1, 2)), ((6, 3, 7, 4), (2, 0)), ((700, 9, 48), (0, 2, 1)),
             ((4, 5, 1), (0, 1, 2)), ((3, 2, 2), (1, 2)), ((2, 5, 67), (1, 2)),
             ((2,) * 8, tuple(range(8))), ((5, 2), (1,)), ((20000, 37), (1,)), ((300, 43, 41), (1, 2))]
    call = driver()
    if "NVIDIA" not in call.device:  # PoCL compiles each for a second
        call, cases = driver("gpu"), cases[:3] if real == "f4" else cases[3:5]
    for shape, axes in cases:
        x = signals(random, shape, complex_)
        out = output(random, shape, complex_)
        call("fft_axes", x, axes, out, "inverse")
        check_spectrum(out, numpy.fft.ifftn(x, axes=axes))
        expected = numpy.fft.rfftn(x.real, axes=axes)
        out = output(random, expected.shape, complex_)
        call("rfft", x.real.copy(), axes, out)
        check_spectrum(out, expected)
        axes = tuple(range(len(shape) - len(axes), len(shape)))
        spectrum = signals(random, (*shape[:-1], shape[-1] // 2 + 1), complex_).copy()
        back = numpy.empty(shape, real)
        call("irfft", spectrum, axes, back)
        check_spectrum(back, numpy.fft.irfftn(spectrum, [shape[axis] for axis in axes], axes))


@pytest.mark.parametrize("real, complex_", [("f4", "c8"), ("f8", "c16")])
def test_nvidia_runs_the_passes_of_a_small_array_in_one_launch(random, real, complex_):
    """Groups of unequal sizes, convolutions, lines of several passes, and reals at either end."""
    call = driver()
    if "NVIDIA" not in call.device:
        pytest.skip("needs an NVIDIA GPU")
    for shape in (909, 59), (24, 23, 83), (2, 37, 2048), (3, 40000), (2, 10007), (1500, 7), (7, 5, 900, 2):
        x, out = signals(random, shape, complex_).copy(), numpy.empty(shape, complex_)
        axes = tuple(range(len(shape)))
        for _ in range(3):  # the counters must be ready for the next call
            call("fft_axes", x, axes, out, "forward")
            check_spectrum(out.copy(), numpy.fft.fftn(x.astype("c16")))
        call("fft_axes", out, axes, out, "inverse")
        check_spectrum(out, x)
        spectrum, back = out[..., :shape[-1] // 2 + 1].copy(), numpy.empty(shape, real)
        call("rfft", x.real.copy(), axes, spectrum)
        check_spectrum(spectrum.copy(), numpy.fft.rfftn(x.real.astype("f8")))
        call("irfft", spectrum, axes, back)
        check_spectrum(back, x.real)


def check_real_lines(random, target, shape, dtype):
    x = random.normal(size=shape).astype(dtype)
    expected = numpy.fft.rfft(x.astype("f8"))
    out = output(random, expected.shape, "c8" if dtype == "f4" else "c16")
    driver(target)("rfft", x, (1,), out)
    check_spectrum(out, expected)
    spectrum, back = signals(random, out.shape, out.dtype), output(random, x.shape, dtype)
    driver(target)("irfft", spectrum, (1,), back)
    check_spectrum(back, numpy.fft.irfft(spectrum.astype("c16"), shape[1]))


def test_the_ends_of_a_gpus_transform(random):
    """Pairs, reals and chirps, in one pass and in several. PoCL takes seconds to compile each."""
    target, lengths, types = "gpu", [12, 521, 37 * 21, 4096], ["f4"]
    if "NVIDIA" in driver().device:
        target, types = "", ["f4", "f8"]
        lengths = [4, 9, 31, 34, 74, 103, 1024, 4099, 8198, 10007, 3 ** 9, 23 << 12, 127 << 8, 139 * 243,
                   1 << 20, 2 * 10007, 79 * 89 * 10, 67 ** 3]
    for n, dtype in itertools.product(lengths, types):
        check_real_lines(random, target, (3, n), dtype)


def test_a_gpu_joins_odd_radices_with_even_ones_and_convolves_long_strided_lines(random):
    target, cases = "gpu", [((3, 360, 1), "c8"), ((2, 149, 3), "c16"), ((2, 37 * 41, 1), "c8")]
    if "NVIDIA" in driver().device:
        shapes = [(3, 1000, 1), (2, 2688, 3), (5, 149, 1), (2, 331, 7), (3, 1031, 1), (2, 1459, 5),
                  (1, 3001, 9), (1, 2503 * 16, 1), (9001, 7, 1), (700, 31, 1), (5000, 22, 1),
                  (2, 101 * 191, 3)]
        target, cases = "", itertools.product(shapes, ["c8", "c16"])
    for shape, dtype in cases:
        x, out = signals(random, shape, dtype).copy(), numpy.empty(shape, dtype)
        driver(target)("fft_axes", x, (1,), out, "inverse")
        check_spectrum(out, numpy.fft.ifft(x.astype("c16"), axis=1))


@pytest.mark.parametrize("real, complex_", [("f4", "c8"), ("f8", "c16")])
def test_the_ends_of_a_cpus_transform(random, real, complex_):
    """Its lanes hold neighbouring lines, which may lie in one row, in several, or in several arrays."""
    if "NVIDIA" in driver().device:
        pytest.skip("needs a CPU")
    for n in (4, 6, 64, 134, 2042, 4096, 8192, 8198, 3 << 13, 2 * 9 * 1021, 4099, 2 * 67 * 71,
              3, 17, 67, 439, 3 ** 7, 3 ** 8):
        check_real_lines(random, "", (19, n), real)
    for shape in [(2, 4099, 1), (3, 2053, 3), (1, 2053, 40), (2, 1259, 20), (1, 8 * 1373, 5),
                  (2, 6 * 67 * 71, 3), (2, 20 * 4099, 2)]:
        x, out = signals(random, shape, complex_).copy(), numpy.empty(shape, complex_)
        for direction, transform in ("forward", numpy.fft.fft), ("inverse", numpy.fft.ifft):
            driver()("fft_axes", x, (1,), out, direction)
            check_spectrum(out, transform(x.astype("c16"), axis=1))


@pytest.mark.parametrize("real, complex_", [("f4", "c8"), ("f8", "c16")])
def test_a_cpus_lane_holds_several_axes_and_stacks_of_short_arrays(random, real, complex_):
    if "NVIDIA" in driver().device:
        pytest.skip("needs a CPU")
    cases = [((4099, 2), (1,)), ((4096, 3, 4), (1, 2)), ((5003, 6, 3), (1,)), ((19, 12, 5, 40), (1, 2)),
             ((17, 9, 20, 6), (1, 2, 3)), ((33, 4, 5, 8), (1, 3)), ((2,) * 12, tuple(range(12))),
             ((4101, 10), (1,)), ((18, 67, 4, 6), (1, 2, 3))]
    for shape, axes in cases:
        x, out = signals(random, shape, complex_).copy(), numpy.empty(shape, complex_)
        driver()("fft_axes", x, axes, out, "forward")
        check_spectrum(out.copy(), numpy.fft.fftn(x.astype("c16"), axes=axes))
        driver()("fft_axes", out, axes, out, "inverse")
        check_spectrum(out, x)
    for shape in (4099, 4), (4096, 6), (5003, 20), (4101, 64), (4097, 2), (5003, 3), (4101, 45):
        check_real_lines(random, "", shape, real)


def test_fft_takes_leading_axes_as_the_batch(random):
    for shape, batch in ((3, 5, 12), (3, 5)), ((5, 12), (3, 5)), ((12,), (4,)), ((0, 12), (0,)):
        x, out = signals(random, shape), output(random, (*batch, 12), "c8")
        driver()("fft", x, out)
        check_spectrum(out, numpy.broadcast_to(numpy.fft.fft(x), out.shape))


def convolved(array, taps, axis):
    places = numpy.arange(array.shape[axis]) + len(taps) // 2
    return sum(tap * array.take(places - k, axis, mode="clip") for k, tap in enumerate(taps))


def whole_numbers(random, shape, broadcast=False):
    return scattered(random, random.integers(-4, 5, shape).astype("f4"), broadcast)


@every_target
def test_convolve_along_any_two_axes(random, target):
    for shape in shapes(random, 40, ranks=(2, 3, 3, 4)):
        y, x = map(int, random.permutation(len(shape))[:2])
        pictures, out = whole_numbers(random, shape, broadcast=True), output(random, shape, "f4")
        along, down = whole_numbers(random, (5,)), whole_numbers(random, (2,))
        driver(target)("convolve_axes", pictures, (y, x), out, along, down)
        check(out, convolved(convolved(pictures, along, x), down, y))


@every_target
def test_convolve_takes_leading_axes_as_the_batch(random, target):
    """Two passes take the first in bands of several pictures, and the second in several bands each."""
    along, down = whole_numbers(random, (5,)), whole_numbers(random, (2,))
    for shape, batch in ((70001, 2, 3), (70001,)), ((2, 300, 260), (2,)), ((9, 33), (2, 3)):
        pictures, out = whole_numbers(random, shape), output(random, (*batch, *shape[-2:]), "f4")
        driver(target)("convolve", pictures, out, along, down)
        check(out, numpy.broadcast_to(convolved(convolved(pictures, along, -1), down, -2), out.shape))


A, B, TAPS = numpy.zeros((4, 6), "f4"), numpy.zeros((4, 6), "f4"), numpy.ones(3, "f4")
Z, W = numpy.zeros((4, 6), "c8"), numpy.zeros((4, 6), "c8")


@pytest.mark.parametrize("call, message", [
    (("fft", A, W), "in holds float, but must hold float2 or double2"),
    (("fft", Z, W.astype("c16")), "out holds double2, but must hold float2"),
    (("fft", Z, W.T), "in has the shape 4x6, but needs 6x4"),
    (("fft", Z[:, :1], W), "in has the shape 4x1, but needs 4x6"),
    (("fft", Z[:, :4], Z[:, :4].T), "in and out overlap"),
    (("fft_axes", Z, 2, W, "forward"), "4x6 has no axis 2"),
    (("fft_axes", Z, (1, -1), W, "forward"), "named twice"),
    (("convolve", A.astype("f8"), B, TAPS, TAPS), "in holds double, but must hold float"),
    (("convolve", A, B, TAPS, TAPS.astype("i4")), "column_taps holds int"),
    (("convolve", A, B, A, TAPS), "row_taps has the shape 4x6, but needs one axis"),
    (("convolve", A, B, TAPS, B[0]), "column_taps and out overlap"),
    (("convolve", A[0], B[0], TAPS, TAPS), "has no axis -2"),
    (("convolve_axes", A, 1, B, TAPS, TAPS), "two axes, not 1")])
def test_a_mistake_is_named(call, message):
    with pytest.raises(Refused, match=message):
        driver()(*call)
