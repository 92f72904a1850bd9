""".npy files as NumPy writes them, and damaged ones, through arrayAdd5D."""

import io

import pytest

from sdk import sample

np = pytest.importorskip("numpy")

VALUES = np.arange(-12, 12).reshape(2, 3, 4)


def add_zero(tmp_path, contents, status=0):
    """Returns the report, and the array as the sample read it."""
    (tmp_path / "a.npy").write_bytes(contents)
    np.save(tmp_path / "zero.npy", np.float32(0))
    report = sample("arrayAdd5D", "--quick", "--step=naive", "--a=a.npy", "--b=zero.npy", "--output=sum.npy",
                    cwd=tmp_path, status=status)
    return report, np.load(tmp_path / "sum.npy") if status == 0 else None


def saved(array, version=None):
    file = io.BytesIO()
    np.lib.format.write_array(file, array, version=version)
    return file.getvalue()


def with_header(header, data=b""):
    return b"\x93NUMPY\x01\x00" + len(header).to_bytes(2, "little") + header.encode() + data


@pytest.mark.parametrize("dtype, order, version", [
    ("<f4", "C", (1, 0)), (">f4", "F", (2, 0)), ("<f8", "F", (3, 0)), (">f8", "C", None), ("<f2", "C", None),
    ("i1", "F", None), (">i2", "C", None), ("<u4", "C", None), (">i8", "F", None), ("?", "C", None),
    ("longdouble", "C", None)])
def test_every_type_order_and_version(tmp_path, dtype, order, version):
    array = np.array(abs(VALUES) if "u4" in dtype else VALUES, dtype=dtype, order=order)
    report, read = add_zero(tmp_path, saved(array, version))
    assert read.dtype == np.float32 and np.array_equal(read, array)
    assert "precision" not in report


@pytest.mark.parametrize("shape", [(), (0,), (3, 0, 2), (1,)])
def test_empty_arrays_and_scalars(tmp_path, shape):
    array = np.full(shape, 7, np.float32)
    assert np.array_equal(add_zero(tmp_path, saved(array))[1], array)


def test_lost_precision_gets_a_note(tmp_path):
    report, read = add_zero(tmp_path, saved(np.array([0.1])))
    assert "a.npy" in report and "precision" in report
    assert read[0] == np.float32(0.1)


HEADER = "{'descr': '<f4', 'fortran_order': False, 'shape': %s, }\n"


@pytest.mark.parametrize("contents, cause", [
    (b"", "empty"),
    (b"some words", "not a .npy"),
    (saved(VALUES)[:-1], "short"),
    (saved(VALUES)[:40], "short"),
    (saved(VALUES).replace(b"\x01\x00", b"\x09\x00", 1), "version"),
    (with_header(HEADER % "(1000000, 1000000)", b"1234"), "short"),
    (with_header(HEADER % "(4294967296, 4294967296, 4)"), "4294967296"),
    (with_header(HEADER % "(-1,)"), "header"),
    (saved(np.array(["text"])), "U4"),
    (saved(np.array([{}], dtype=object)), "object"),
    (saved(np.zeros(2, dtype=[("x", "f4")])), "record"),
    (saved(np.array([1j])), "imaginary"),
    (saved(np.array([1e300])), "1e+300"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_a_bad_file_is_named_with_its_cause_and_loses_nothing(tmp_path, contents, cause):
    (tmp_path / "sum.npy").write_text("an earlier result")
    report, _ = add_zero(tmp_path, contents, status=2)
    assert "a.npy" in report and cause in report
    assert (tmp_path / "sum.npy").read_text() == "an earlier result"
    assert sorted(file.name for file in tmp_path.iterdir()) == ["a.npy", "sum.npy", "zero.npy"]
