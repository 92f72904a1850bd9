"""Expressions in each algorithm that reads one, the searches along axes, and irregular data, beside NumPy."""

import numpy
import pytest

from views import Refused, check, driver, output, scattered, shapes, whole_numbers

both_shapes = pytest.mark.parametrize("target", ["", "gpu"])


@pytest.fixture
def random():
    return numpy.random.default_rng(2)


def awkward(random, shape, dtype="f4", nan=0.02):
    """With many ties, and for floats both zeros, the infinities and NaN."""
    if dtype[0] != "f":
        limits = numpy.iinfo(dtype)
        return random.choice(numpy.array([limits.min, limits.max, *range(40)], dtype), shape)
    values = random.choice(numpy.array([-numpy.inf, numpy.inf, -0.0, *range(-20, 20)], dtype), shape)
    return numpy.where(random.random(shape) < nan, numpy.nan, values).astype(dtype)


@both_shapes
def test_map_writes_several_outputs_and_calls_the_users_function(random, target):
    for shape in shapes(random, 25):
        x, total = whole_numbers(random, shape), whole_numbers(random, shape, "i4", broadcast=False)
        square, before = output(random, shape, "f2"), total.copy()
        driver(target)("map_several", "float s = own_square(x); square = a * s; total += (int)s + i",
                       "x", x, "a", 0.5, "/", "square", square, "total", total)
        check(square, x * x / 2)
        check(total, before + x * x + numpy.arange(x.size).reshape(shape))


def test_map_in_place_changes_each_element_once(random):
    for length in [*range(15, 50), 5_000_011]:
        x = random.integers(-9, 9, length).astype("f4")
        expected = x * 2 + 1
        driver("")("map", x, "2 * x + 1", "x", x)
        numpy.testing.assert_array_equal(x, expected)


@pytest.mark.parametrize("function, ulps", [("exp", 3), ("tanh", 5), ("log", 3)])
def test_exp_tanh_and_log_keep_to_opencls_bounds(random, function, ulps):
    edges = [0, -0.0, 1, numpy.inf, -numpy.inf, numpy.nan, 88.72, 88.73, -103.9, 1e-45, 3.4e38]
    x = numpy.concatenate([edges, random.uniform(-105, 90, 50000), random.uniform(-2, 2, 50000)]).astype("f4")
    x = numpy.concatenate([x, random.integers(0, 2**32, 100003, "u4").view("f4")])
    out = numpy.empty_like(x)
    driver("")("map", out, f"{function}(x)", "x", x)
    with numpy.errstate(all="ignore"):
        exact = getattr(numpy, function)(x.astype("f8"))
        rounded = exact.astype("f4")
        is_close = abs(out - exact) <= ulps * numpy.spacing(abs(rounded)).astype("f8")
    assert (is_close | (out == rounded) | (numpy.isnan(out) & numpy.isnan(rounded))).all()
    assert (numpy.signbit(out) == numpy.signbit(rounded))[:5][~numpy.isnan(rounded[:5])].all()


@both_shapes
def test_select_and_histogram_read_an_expression(random, target):
    # Dense arrays are read as any array is. Seven axes are more than a kernel takes, and are made dense.
    many_axes = [] if target else [(2, 3, 2, 3, 2, 3, 2)]
    for shape in [(2, 3), (2, 50001), (333, 7, 31), (9, 1, 1027), *many_axes]:
        x, y = whole_numbers(random, shape), whole_numbers(random, shape[-1:], "i2")
        mask, limit = whole_numbers(random, shape, "i1"), random.integers(-3, 3)
        kept = (x - y)[(x - y > limit) & (mask != 0)]
        out, count = output(random, (x.size,), "f4"), output(random, (), "u8")
        driver(target)("select_from", out, "x > limit && mask", count, "x - y", "x", x, "y", y,
                       "/", "limit", limit, "mask", mask)
        check(count, kept.size)
        check(out, numpy.concatenate([kept, numpy.full(x.size - kept.size, 77)]))

        counts = output(random, (6,), "u4")
        driver(target)("histogram_of", counts, -3.5, 2.5, "x - y", "x", x, "y", y)
        check(counts, numpy.histogram(x - y, 6, (-3.5, 2.5))[0])


@pytest.mark.parametrize("target, name, dtype", [("", "argmin", "f4"), ("", "argmax", "f8"),
                                                 ("gpu", "argmax", "f4"), ("gpu", "argmin", "i8")])
def test_argmin_and_argmax_find_the_first_nan_or_else_the_first_of_equals(random, target, name, dtype):
    for shape in [*shapes(random, 40), (3, 200003), (200003, 3), (700, 513)]:
        axes = tuple(axis for axis in range(len(shape)) if random.random() < 0.6 and shape[axis] > 0)
        values = awkward(random, shape, dtype, nan=random.choice([0, 0.001, 0.1]))
        x = scattered(random, values, broadcast=True)
        lines = numpy.moveaxis(x, axes, range(len(axes)))
        lines = lines.reshape(int(numpy.prod(lines.shape[:len(axes)])), *lines.shape[len(axes):])
        out = output(random, lines.shape[1:], random.choice(["u4", "u8"]))
        driver(target)(name, out, axes, x)
        check(out, getattr(lines, name)(0))


def test_argmin_of_many_short_lines(random):
    for shape in (5003, 16), (40, 3, 21), (70, 300):
        x = awkward(random, shape, "f4", nan=0.01)
        out = output(random, shape[:-1], random.choice(["u4", "u8"]))
        driver()("argmin", out, (len(shape) - 1,), x.copy())
        check(out, x.argmin(-1))


def test_argmin_of_an_expression_keeps_all_the_bits_of_its_value():
    x, out = numpy.array([[3, 2, 2, 4]], "i4"), numpy.zeros(1, "u4")
    driver()("argmin", out, 1, "((long)x << 40) - i", "x", x)
    assert out == 2


SHORT_LINES = [((300, 3), 1, 2), ((100, 3, 9), 0, 5), ((7, 1), 1, 1), ((3, 1000), 1, 9),
               ((0, 5), 1, 2), ((4, 5), 1, 0)]
LONG_LINES = [((40001,), 0, 33), ((2, 9001), 1, 1500)]


@pytest.mark.parametrize("target, dtype, cases", [("", "f4", SHORT_LINES + LONG_LINES),
                                                  ("gpu", "f4", [*SHORT_LINES, ((1, 4001), 1, 300)]),
                                                  ("gpu", "i8", SHORT_LINES)])
def test_argsort_and_top_k_are_stable(random, target, dtype, cases):
    for shape, axis, k in cases:
        values = awkward(random, shape, dtype, nan=0.0003)
        keys, places = scattered(random, values), output(random, shape, "u4")
        ascending = numpy.argsort(values, axis, kind="stable")
        driver(target)("argsort", keys, axis, places, "ascending")
        check(places, ascending)

        from_the_end = numpy.argsort(numpy.flip(values, axis), axis, kind="stable")
        descending = shape[axis] - 1 - numpy.flip(from_the_end, axis)
        for order, expected in ("ascending", ascending), ("descending", descending):
            front = expected.take(range(k), axis)
            best, places = output(random, front.shape, dtype), output(random, front.shape, "u4")
            driver(target)("top_k", keys, k, axis, best, places, order)
            check(places, front)
            check(best, numpy.take_along_axis(values, front, axis))
        check(keys, values)


@both_shapes
def test_gather_and_scatter_along_any_axis(random, target):
    for shape in [*shapes(random, 25, ranks=(1, 2, 3), most=3000), (20000, 4)]:
        axis = random.integers(len(shape)) if shape != (20000, 4) else 0
        if shape[axis] == 0:
            continue
        table, own = whole_numbers(random, shape), random.integers(1, 40, random.integers(1, 3))
        indices = scattered(random, random.integers(0, shape[axis], own, "i4"))
        expected = table.take(indices, axis)
        out = output(random, expected.shape, "f4")
        driver(target)("gather", table, out, axis, indices)
        check(out, expected)

        sums, values = output(random, shape, "f4"), whole_numbers(random, expected.shape)
        expected = sums.copy()
        numpy.add.at(expected, (slice(None),) * axis + (indices,), values)
        driver(target)("scatter_add", values, sums, axis, indices)
        check(sums, expected)

        order, out = random.permutation(shape[axis]).astype("i4"), output(random, shape, "f4")
        driver(target)("scatter", table, out, axis, order)
        check(out, table.take(order.argsort(), axis))


@both_shapes
def test_scatter_add_of_many_to_few(random, target):
    for rows, length, width in (70001, 7, 1), (30000, 50, 33):
        indices, values = random.integers(0, length, rows, "i4"), whole_numbers(random, (rows, width))
        sums = numpy.ones((length + 2, width), "f4")
        expected = sums.copy()
        numpy.add.at(expected[1:-1], indices, values)
        driver(target)("scatter_add", values, sums[1:-1], 0, indices)
        check(sums, expected)
    indices[-1] = length
    with pytest.raises(Refused, match=f"index number {rows - 1} is {length}"):
        driver(target)("scatter_add", values, sums[1:-1], 0, indices)


def test_indices_may_be_an_expression():
    table, out = numpy.arange(24, dtype="f4").reshape(2, 4, 3).copy(), numpy.zeros((2, 4, 3), "f4")
    driver()("gather", table, out, 1, "3 - i")
    numpy.testing.assert_array_equal(out, table[:, ::-1])


@both_shapes
@pytest.mark.parametrize("call", ["gather", "scatter_add"])
@pytest.mark.parametrize("stray", [-1, 5, 2**31 - 1])
def test_an_index_out_of_range_is_named(target, call, stray):
    source, out = numpy.ones(5, "f4"), numpy.zeros(5, "f4")
    with pytest.raises(Refused, match=f"index number 2 is {stray}, but axis 0 of .* has 5 elements"):
        driver(target)(call, source, out, 0, numpy.array([0, 1, stray, 7, 4], "i4"))


@both_shapes
def test_segments_of_any_lengths(random, target):
    for mean in 0.5, 20, 3000, 70000:
        lengths = random.geometric(1 / (1 + mean), int(300000 / (mean + 100)) + 1) - 1
        lengths[random.integers(len(lengths))] = 40000
        offsets = scattered(random, numpy.cumsum([3, *lengths]).astype("u4"))
        x, totals = whole_numbers(random, (int(offsets[-1]) + 2,)), output(random, lengths.shape, "f4")
        driver(target)("reduce_segments", x, offsets, totals, "sum")
        check(totals, numpy.diff(numpy.cumsum([0, *x])[offsets]))


@both_shapes
def test_runs_of_keys(random, target):
    for length in 0, 1, 2, 1000, 50000:
        keys, values = numpy.sort(awkward(random, length)), random.integers(-4, 5, length).astype("f4")
        expected, starts = numpy.unique(keys, return_index=True)
        distinct, totals, runs = numpy.zeros(50, "f4"), numpy.zeros(50, "f4"), numpy.zeros((), "u8")
        driver(target)("reduce_by_key", keys, distinct, totals, runs, values)
        numpy.testing.assert_array_equal(distinct[:runs], expected)
        numpy.testing.assert_array_equal(totals[:runs], numpy.add.reduceat(values, starts) if length else [])
        distinct = output(random, expected.shape, "f4")
        driver(target)("unique", keys, distinct, runs)
        check(distinct, expected)


@both_shapes
def test_search_sorted(random, target):
    for length in 0, 1, 2, 7, 8, 1000:
        keys, values = numpy.sort(awkward(random, length)), awkward(random, (3, 1111), nan=0.1)
        for side in "left", "right":
            places = output(random, values.shape, "u4")
            driver(target)("search_sorted", scattered(random, keys), values, places, side)
            check(places, keys.searchsorted(values, side))


A, B, C = numpy.zeros((3, 4, 6), "f4")
WORDS, COUNT = numpy.zeros(4, "u4"), numpy.zeros(1, "u8")


@pytest.mark.parametrize("call, message", [
    (("map_several", "b = x; c = x +;", "x", A, "/", "b", B, "c", C), "column 15"),
    (("map_several", "b = x; c = x;", "x", A, "/", "b", B, "c", B), "b and c overlap"),
    (("map_several", "b = x;", "x", A, "/", "b", 1), "b is a number"),
    (("map", B, "own_cube(x)", "x", A), "column 1: .*own_cube"),
    (("select_from", B, "x > limt", COUNT, "y", "y", A, "/", "limit", 1), "column 5: .*limt"),
    (("select_from", B, "x > 0", COUNT, "y", "y", A, "/", "x", 1), "x is the element"),
    (("argmin", WORDS, 1, A[:, :0]), "no elements to choose from"),
    (("argmin", B[:, 0], 1, A), "indices holds float"),
    (("top_k", A, 7, 1, B, WORDS, "descending"), "k is 7, but a line has only 6"),
    (("gather", A, B, 0, C[0]), "indices must be integers"),
    (("gather", A, B.T, 0, WORDS), "out has the shape 6x4, but needs 4x6"),
    (("scatter", A, A, 0, WORDS), "in and out overlap"),
    (("reduce_segments", A, numpy.array([0, 5, 4, 30], "u4"), B[0, :3], "sum"), "those of segment 1 do not"),
    (("unique", numpy.arange(9, dtype="f4"), B[0], COUNT), "9 runs of keys, but distinct has only 6")])
def test_a_mistake_is_named(call, message):
    with pytest.raises(Refused, match=message):
        driver()(*call)
