"""map, copy, reduce, scan, select, histogram and sort on Views of any layout, beside NumPy."""

import numpy
import pytest

from views import BFLOAT16, Refused, check, driver, every_target, output, scattered, shapes, whole_numbers


@pytest.fixture
def random():
    return numpy.random.default_rng(1)


@pytest.mark.parametrize("target, dtype", [("", "f4"), ("", "u1"), ("", "c16"), ("", "V12"), ("gpu", "f4"),
                                           ("gpu", "i2"), ("mali", "f4")])
def test_copy_keeps_every_bit(random, target, dtype):
    for shape in shapes(random, 60, ranks=(1, 2, 2, 3, 7)):
        size = numpy.dtype(dtype).itemsize
        values = numpy.frombuffer(random.bytes(size * int(numpy.prod(shape))), dtype).reshape(shape)
        source, out = scattered(random, values, broadcast=True), scattered(random, numpy.zeros(shape, dtype))
        driver(target)("copy", source, out)
        check(out.view(f"V{size}"), source.view(f"V{size}"))


@pytest.mark.parametrize("shape", [(19, 7, 5), (16, 1100, 3), (18, 3, 1100), (3, 3, 1100), (1000, 35, 32),
                                   (3, 3500, 107), (240, 29, 152), (2, 4, 140000)])
def test_a_gpu_transposes_narrow_matrices(random, shape):
    x = random.normal(size=shape).astype("f4").transpose(0, 2, 1)
    out = numpy.zeros(x.shape, "f4")
    driver("gpu")("copy", x, out)
    check(out, x)


@pytest.mark.parametrize("shape", [(2, 401, 440, 3), (1, 2500, 70, 7)])
def test_a_gpu_turns_arrays_whose_rows_are_shorter_than_a_sector(random, shape):
    x, y = (random.normal(size=shape).astype("f4").transpose(0, 3, 2, 1) for _ in range(2))
    out = numpy.zeros(x.shape, "f4")
    driver("gpu")("copy", x, out)
    check(out, x)
    driver("gpu")("add", x, y, out)
    check(out, x + y)


@pytest.mark.parametrize("shape", [(2, 2051), (3001, 3), (11, 1003), (5, 7, 2)])
def test_channels_are_interleaved_and_parted(random, shape):
    x = random.normal(size=shape).astype("f4").swapaxes(-1, -2)
    out = numpy.empty(x.shape, "f4")
    driver()("copy", x, out)
    check(out, x)


@pytest.mark.parametrize("shape", [(5, 3001, 3, 24), (3, 1401, 17, 64)])
def test_short_rows_that_lie_apart(random, shape):
    x = random.normal(size=shape).astype("f4").transpose(2, 1, 0, 3)
    y = random.normal(size=x.shape).astype("f4")
    out, expected = numpy.full(4 * x.size + 4, 0x55, "u1").view("f4")[1:].reshape(x.shape), x + y
    driver()("add", x, y, out)
    check(out, expected)
    driver()("add", x, y, y)
    check(y, expected)


def test_copy_converts(random):
    values = scattered(random, random.normal(size=(5, 37)).astype("f4") * 99)
    halves, doubles, integers = (numpy.empty(values.shape, dtype) for dtype in ("f2", "f8", "i4"))
    short = numpy.empty(values.shape, BFLOAT16)
    values = values.copy()
    for source, out in (values, halves), (halves, doubles), (values, short), (short, integers):
        driver()("copy", source, out)
    numpy.testing.assert_array_equal(doubles, values.astype("f2"))
    rounded = (short["bfloat16"].astype("u4") << 16).view("f4")
    numpy.testing.assert_allclose(rounded, values, rtol=2**-8)
    numpy.testing.assert_array_equal(integers, rounded.astype("i4"))


@every_target
def test_map_mixes_types_numbers_and_the_index(random, target):
    for shape in shapes(random, 40):
        x, out = whole_numbers(random, shape), output(random, shape, "f8")
        y, a = random.integers(0, 9, shape[-1:]).astype("i2"), random.normal()
        driver(target)("map", out, "a * x + y * (i % 7)", "a", a, "x", x, "y", y)
        check(out, a * x.astype("f8") + y * (numpy.arange(x.size).reshape(shape) % 7), atol=1e-13)


@every_target
def test_reduce_along_any_axes(random, target):
    for shape in [*shapes(random, 60), (3, 200003), (200003, 3), (700, 513)]:
        x = whole_numbers(random, shape)
        axes = tuple(int(axis) - len(shape) for axis in numpy.flatnonzero(random.random(len(shape)) < 0.6))
        expected = x.sum(axes, keepdims=random.random() < 0.3)
        out = output(random, expected.shape, "f4")
        driver(target)("reduce_axes", out, axes, "sum", "in", "in", x)
        check(out, expected)


@every_target
def test_reduce_and_dot_take_leading_axes_as_the_batch(random, target):
    for shape in shapes(random, 20):
        x, y = whole_numbers(random, shape), whole_numbers(random, shape[-1:])
        out = output(random, shape[:-1], "f4")
        driver(target)("reduce", x, out)
        check(out, x.sum(-1))
        driver(target)("dot", x, y, out)
        check(out, x @ y)


def test_reduce_to_halves_rounds_once(random):
    for shape, axes in [((7, 5), (1,)), ((301, 1001), (0,)), ((3, 400003), (1,)), ((400003,), (0,))]:
        x = random.choice([-1, 1], shape).astype("f2")
        x[numpy.unravel_index([0, x.size - 1], shape)] = 4096, -4096  # halves would lose the ones
        expected = x.astype("f8").sum(axes).astype("f2")
        out = output(random, expected.shape, "f2")
        driver()("reduce_axes", out, axes, "sum", "in", "in", x)
        check(out, expected)


def test_reduce_reads_an_expression(random):
    x, y = whole_numbers(random, (37, 1001), "i1"), whole_numbers(random, (37, 1), "f2")
    out = output(random, (37,), "i8")
    driver()("reduce_axes", out, 1, "max", "-(x - y) * (x - y) - 1", "x", x, "y", y)
    check(out, (-(x - y) ** 2 - 1).max(1))


@every_target
def test_scan_along_any_axis(random, target):
    for shape in [*shapes(random, 60), (3, 200003), (200003, 3), (700, 513)]:
        x, axis, out = whole_numbers(random, shape), random.integers(len(shape)), output(random, shape, "f4")
        driver(target)("inclusive_scan", x, axis, out, "sum")
        check(out, x.cumsum(axis))
        out[...] = x
        driver(target)("exclusive_scan", out, out)
        check(out, x.cumsum(-1) - x)


@pytest.mark.parametrize("target", ["", "gpu"])
def test_scan_of_many_long_rows(random, target):
    for length in 2048, 4099, 9000:
        x = (random.integers(1, 99, (300, length)) * (random.random((300, length)) < 0.002)).astype("i8")
        out, latest = numpy.empty_like(x), numpy.maximum.accumulate((x != 0) * numpy.arange(length), 1)
        driver(target)("inclusive_scan", x, 1, out, "latest")
        check(out, numpy.take_along_axis(x, latest, 1))
        out = x.astype("f4")
        driver(target)("exclusive_scan", out, out)
        check(out, x.cumsum(-1) - x)


@every_target
def test_scan_keeps_the_order_of_the_users_operator(random, target):
    for shape in shapes(random, 12, ranks=(2,), most=300000):
        x = scattered(random, (random.integers(1, 99, shape) * (random.random(shape) < 0.01)).astype("i8"))
        out = output(random, shape, "i8")
        latest = numpy.maximum.accumulate((x != 0) * numpy.arange(shape[1]), 1)
        driver(target)("inclusive_scan", x, 1, out, "latest")
        check(out, numpy.take_along_axis(x, latest, 1))


@every_target
def test_select_from_all_or_from_each_line(random, target):
    for shape in shapes(random, 20, most=300000):
        x, count = whole_numbers(random, shape), output(random, (), "u8")
        out = output(random, (x.size,), "f4")
        driver(target)("select", x, out, "!(x < 0)", count)
        check(count, (x >= 0).sum())
        check(out, numpy.concatenate([x[x >= 0], numpy.full((x < 0).sum(), 77)]))

        out, counts = output(random, shape, "f4"), output(random, shape[:-1], "u8")
        driver(target)("select", x, out, "!(x < 0)", counts)
        check(counts, (x >= 0).sum(-1))
        kept_first = numpy.take_along_axis(x, numpy.argsort(x < 0, kind="stable"), -1)
        check(out, numpy.where(kept_first < 0, 77, kept_first))


@every_target
def test_histogram_of_all_or_of_each_line(random, target):
    for shape in shapes(random, 12, ranks=(1, 2, 3), most=3000):
        x, counts = whole_numbers(random, shape), output(random, (*shape[:-1], 6), "u8")
        driver(target)("histogram", x, counts, -3.5, 2.5)
        check(counts, (x[..., None] == numpy.arange(-3, 3)).sum(-2))
        x, counts = whole_numbers(random, shape, "u1"), output(random, (256,), "u4")
        driver(target)("byte_histogram", x, counts)
        check(counts, numpy.bincount(x.ravel(), minlength=256))


@pytest.mark.parametrize("target", ["", "gpu"])
def test_sort_along_any_axis(random, target):
    for shape, axis in [((300, 3), 1), ((100, 3, 9), 0), ((3, 2048, 2), 1), ((3, 9001), 1), ((0, 5), 1),
                        ((3077,), 0), ((40001,), 0)]:
        values = random.choice(numpy.array([numpy.nan, -numpy.inf, -0.0, *range(-20, 20)], "f4"), shape)
        keys, places = scattered(random, values), scattered(random, numpy.indices(shape, "u4")[axis])
        driver(target)("sort_by_key", keys, places, axis, "ascending")
        check(keys, numpy.sort(values, axis))
        check(places, numpy.argsort(values, axis, kind="stable"))


def test_each_line_of_wide_keys_has_its_own_range(random):
    scales = numpy.array([[1], [2**9], [2**33], [2**44]])
    values = random.integers(-50, 50, (4, 9001)) * scales * 1024 + random.integers(0, 999, (4, 9001))
    keys, places = scattered(random, values), scattered(random, numpy.indices(values.shape, "u4")[1])
    driver()("sort_by_key", keys, places, 1, "ascending")
    check(places, numpy.argsort(values, kind="stable"))


def test_sort_descends_in_short_lines_and_in_very_long_ones(random):
    for shape in (50, 7), (2, 2**20 + 1):
        values = random.integers(-2**31, 2**31, shape, "i4")
        keys = scattered(random, values)
        driver()("sort", keys, -1, "descending")
        check(keys, numpy.sort(values)[:, ::-1])


def test_a_batch_longer_than_a_launchs_second_dimension_on_nvidia(random):
    x = whole_numbers(random, (70001, 3), broadcast=False)
    kept, counts, bins = numpy.zeros(x.shape, "f4"), numpy.zeros(70001, "u8"), numpy.zeros((70001, 6), "u8")
    driver()("select", x, kept, "!(x < 0)", counts)
    driver()("histogram", x, bins, -3.5, 2.5)
    numpy.testing.assert_array_equal(counts, (x >= 0).sum(-1))
    numpy.testing.assert_array_equal(kept.sum(-1), x.clip(0).sum(-1))
    numpy.testing.assert_array_equal(bins, (x[..., None] == numpy.arange(-3, 3)).sum(-2))


def test_views_that_interleave_do_not_overlap():
    matrix = numpy.arange(48, dtype="f4").reshape(6, 8).copy()
    expected = matrix[:, ::2].repeat(2, 1)
    driver()("copy", matrix[:, ::2], matrix[:, 1::2])
    numpy.testing.assert_array_equal(matrix, expected)


A, B = numpy.zeros((4, 6), "f4"), numpy.zeros((4, 6), "f4")


@pytest.mark.parametrize("call, message", [
    (("copy", A[:, :4], A[:, 2:]), "from and to overlap"),
    (("copy", A[:, :4], A[:, :4].T), "from and to overlap"),
    (("copy", A, B.T), "from has the shape 4x6, but needs 6x4"),
    (("copy", A, numpy.broadcast_to(B[0], (4, 6))), "share a place"),
    (("copy", A, B.astype("c8")), "no conversion from float to float2"),
    (("map", B, "x + y", "x", A, "y", A.T), "x is 4x6, y is 6x4"),
    (("map", B, "2 * x + tnh(x)", "x", A), r"column 9: .*tnh.*\n  2 \* x \+ tnh\(x\)\n {10}\^"),
    (("map", B, "x + z", "x", A), "column 5: .*'z'"),
    (("map", B.astype("c8"), "2 * x", "x", A), "cannot give the output's float2"),
    (("map", B, "x", "x", A.astype("c8")), "cannot give the output's float"),
    (("map", B, "1", "int", A), "cannot be declared"),
    (("map", B, "x +", "x", A), "column 4"),
    (("map", B, "x", "x", A, "x", 1), "two operands are called x"),
    (("map", B, "x", "2x", A), "cannot be a name"),
    (("reduce_axes", B[0], 2, "sum", "x", "x", A), "4x6 has no axis 2"),
    (("reduce_axes", B[0], (0, -2), "sum", "x", "x", A), "named twice"),
    (("reduce_axes", B[0], 1, "sum", "x", "x", A), "result has 6 elements, but needs 4"),
    (("reduce_axes", A[0], 0, "sum", "x", "x", A), "x and result overlap"),
    (("reduce", A, B[0].astype("i2")), "result holds short"),
    (("inclusive_scan", A, (0, 1), B, "sum"), "one axis"),
    (("sort_by_key", A, A, 1, "ascending"), "keys and values overlap"),
    (("select", A, B.astype("i4"), "x > 0", numpy.zeros(1, "u8")), "out holds int, but must hold float")])
def test_a_mistake_is_named(call, message):
    with pytest.raises(Refused, match=message):
        driver()(*call)
