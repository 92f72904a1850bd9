"""radixSort's files against NumPy, and sortingNetworks at awkward lengths."""

import numpy as np
import pytest

from sdk import sample


def hard_keys(dtype):
    random = np.random.default_rng(1)
    keys = np.frombuffer(random.bytes(3001 * np.dtype(dtype).itemsize), dtype).copy()
    special = [0.0, -0.0, np.inf, -np.inf, np.nan] if keys.dtype.kind == "f" else [0, np.iinfo(dtype).max]
    keys[::3] = random.choice(np.array(special, dtype), len(keys[::3]))
    return keys


def sort(keys, folder, *options):
    np.save(folder / "in.npy", keys)
    sample("radixSort", "--quick", "--input=in.npy", "--output=out.npy", "--indices=indices.npy",
           *options, cwd=folder)
    return np.load(folder / "out.npy"), np.load(folder / "indices.npy")


@pytest.mark.parametrize("dtype", ["float32", "float16", "uint8", ">u4"])
def test_sorts_as_numpy_does(dtype, tmp_path):
    keys = hard_keys(dtype)
    got, indices = sort(keys, tmp_path)
    np.testing.assert_array_equal(indices, np.argsort(keys, kind="stable"))
    np.testing.assert_array_equal(got, np.sort(keys))
    assert got.dtype == keys.dtype.newbyteorder("=")


def test_descending_keeps_equal_keys_in_order(tmp_path):
    keys = hard_keys("int64")
    got, indices = sort(keys, tmp_path, "--descending")
    np.testing.assert_array_equal(indices, np.argsort(~keys, kind="stable"))
    np.testing.assert_array_equal(got, np.sort(keys)[::-1])


@pytest.mark.parametrize("count", [0, 1])
def test_next_to_no_keys(count, tmp_path):
    got, indices = sort(np.full(count, 7, "uint32"), tmp_path)
    assert (got.tolist(), indices.tolist()) == ([7] * count, [0] * count)


@pytest.mark.parametrize("keys, options, cause", [(np.zeros((2, 3)), [], "one axis"),
                                                  (np.zeros(3, "complex64"), [], "real numbers"),
                                                  (np.zeros(3), ["--step=library", "--indices=i.npy"],
                                                   "step pairs")])
def test_refuses_what_it_cannot_sort(keys, options, cause, tmp_path):
    np.save(tmp_path / "in.npy", keys)
    assert cause in sample("radixSort", "--input=in.npy", "--output=out.npy", *options,
                           status=2, cwd=tmp_path)
    assert not (tmp_path / "out.npy").exists()


@pytest.mark.parametrize("length", [1, 1025])
def test_networks_sort_any_length(length):
    assert sample("sortingNetworks", "--quick", f"--length={length}").endswith("PASSED\n")
