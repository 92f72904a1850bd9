"""Calls the library's algorithms on NumPy's views, through the program in tests/views."""

import atexit
import functools
import os
import pathlib
import subprocess
import tempfile

import numpy
import pytest

from sdk import BIN, ROOT, run

# The shapes of kernel. "" is the device's own.
TARGETS = ["", "gpu", "mali"]
every_target = pytest.mark.parametrize("target", TARGETS)

BFLOAT16 = numpy.dtype([("bfloat16", "u2")])
TYPES = {"i1": "char", "u1": "uchar", "i2": "short", "u2": "ushort", "i4": "int", "u4": "uint", "i8": "long",
         "u8": "ulong", "f2": "half", "f4": "float", "f8": "double", "c8": "float2", "c16": "double2"}


class Refused(Exception):
    """The call threw a clkit::Error."""


def owner_of(array):
    while array.base is not None:
        array = array.base
    return array


def address_of(array):
    return array.__array_interface__["data"][0]


class Driver:
    def __init__(self, target):
        if not (BIN / "tests/views").exists():
            run("make", "tests/views", cwd=ROOT)
        self.folder = tempfile.TemporaryDirectory()
        self.process = subprocess.Popen([BIN / "tests/views", "--serve"], stdin=subprocess.PIPE, text=True,
                                        stdout=subprocess.PIPE, env={**os.environ, "CLKIT_TARGET": target})
        atexit.register(self.process.communicate)
        self.device = self.process.stdout.readline()

    def __call__(self, operation, *arguments):
        """Changes the arrays as the device does, and all the memory that they are views of."""
        owners = {}

        def word(argument):
            if not isinstance(argument, numpy.ndarray):
                return str(argument)
            owner, size = owner_of(argument), argument.itemsize
            file = pathlib.Path(self.folder.name, str(id(owner)))
            owners[file] = owner
            name = "bfloat16" if argument.dtype == BFLOAT16 else TYPES.get(argument.dtype.str[1:], size)
            offset = (address_of(argument) - address_of(owner)) // size if argument.size else 0
            strides = tuple(step // size for step in argument.strides)
            return f"{name}:{file}:{offset}:{argument.shape}:{strides}"

        line = "\t".join([operation, *map(word, arguments)])
        for file, owner in owners.items():
            file.write_bytes(owner.tobytes(order="A"))
        print(line, file=self.process.stdin, flush=True)
        answer = self.process.stdout.readline()
        assert answer, f"the driver died of: {line}"
        if answer != "ok\n":
            raise Refused(answer.replace("\t", "\n"))
        for file, owner in owners.items():
            owner.reshape(-1, order="A")[:] = numpy.fromfile(file, owner.dtype)
            file.unlink()


@functools.lru_cache(maxsize=None)
def driver(target=""):
    return Driver(target)


def scattered(random, values, broadcast=False):
    """The values as a view into a larger array of other bytes: sliced, perhaps with steps, and permuted.

    With `broadcast` it repeats itself along some axes, and so holds only some of the values.
    """
    shape = values.shape
    if broadcast:
        values = values[(*(slice(0, 1) if random.random() < 0.2 else slice(None) for _ in shape), ...)]
    plain = random.random() < 0.3
    order = numpy.arange(values.ndim) if plain or random.random() < 0.4 else random.permutation(values.ndim)
    steps = [1 if plain or random.random() < 0.85 else 2 for _ in order]
    margins = [0 if plain else random.choice([0, 0, 1, 4]) for _ in order]
    sizes = [values.shape[axis] * step + 2 * margin for axis, step, margin in zip(order, steps, margins)]

    offset = random.choice([0, 1, 4])
    memory = numpy.empty(offset + int(numpy.prod(sizes)) + 1, values.dtype)
    memory.view("u1")[:] = 0x55
    parts = [slice(margin, size - margin, step) for size, step, margin in zip(sizes, steps, margins)]
    view = memory[offset:-1].reshape(sizes)[(*parts, ...)].transpose(numpy.argsort(order))
    view[...] = values
    return numpy.broadcast_to(view, shape) if broadcast else view


def whole_numbers(random, shape, dtype="f4", broadcast=True):
    """Small enough that their sums are exact in any order."""
    return scattered(random, numpy.asarray(random.integers(-4, 5, shape)).astype(dtype), broadcast)


def output(random, shape, dtype):
    return scattered(random, numpy.full(shape, 77).astype(dtype))


def check(view, expected, **tolerances):
    """The view holds these values, and the memory around it is as scattered() left it."""
    if tolerances:
        numpy.testing.assert_allclose(view, expected, **tolerances)
    else:
        numpy.testing.assert_array_equal(view, expected)
    view[...] = numpy.frombuffer(b"\x55" * view.itemsize, view.dtype)[0]
    assert (owner_of(view).view("u1") == 0x55).all(), "it wrote outside the view"


def shapes(random, count, ranks=(1, 2, 3, 4), most=30000):
    """Shapes of up to about `most` elements, from 0 up, with short axes and long ones."""
    for _ in range(count):
        shares = random.dirichlet(numpy.full(random.choice(ranks), 0.7))
        shape = numpy.rint((most ** random.uniform(0.3, 1)) ** shares).astype(int)
        if random.random() < 0.3:
            shape = (shape + 3) // 4 * 4
        if random.random() < 0.05:
            shape[random.integers(len(shape))] = 0
        yield tuple(map(int, shape))
