"""The attention sample on files, against NumPy. Each step that the device has also checks itself."""

import numpy as np
import pytest

from sdk import sample

FILES = ("--quick", "--q=q.npy", "--k=k.npy", "--v=v.npy", "--output=out.npy")


def save(folder, **arrays):
    for name, array in arrays.items():
        np.save(folder / f"{name}.npy", array)


@pytest.mark.parametrize("target, width, causal", [("", 128, False), ("", 64, True), ("gpu", 64, True)])
@pytest.mark.parametrize("batch, queries, keys", [((), 1, 1), ((2, 2), 150, 33), ((3,), 129, 300)])
def test_agrees_with_numpy(tmp_path, target, width, causal, batch, queries, keys):
    random = np.random.default_rng(1)
    q, k, v = (random.normal(size=(*batch, rows, width)).astype("f2") for rows in (queries, keys, keys))
    k[..., keys // 2:keys // 2 + 5, :] *= 40  # scores whose exp() overflows, after and before small ones
    save(tmp_path, q=q, k=k, v=v)
    sample("attention", *FILES, *["--causal"] * causal, cwd=tmp_path, env={"CLKIT_TARGET": target})

    scores = q.astype("f8") @ k.astype("f8").swapaxes(-1, -2) / np.sqrt(width)
    if causal:
        scores[..., ~np.tri(queries, keys, dtype=bool)] = -np.inf
    weights = np.exp(scores - scores.max(-1, keepdims=True))
    out = np.load(tmp_path / "out.npy")
    assert out.dtype == "f2" and out.shape == q.shape
    np.testing.assert_allclose(out, weights / weights.sum(-1, keepdims=True) @ v, rtol=1e-3, atol=1e-3)


ONES = np.ones((2, 5, 64), "f2")


@pytest.mark.parametrize("arrays, cause", [
    ({"q": ONES[..., :48]}, "rows of 64 or 128"), ({"k": ONES[:, :0]}, "one or more rows"),
    ({"v": ONES[:, :4]}, "must both have"), ({"k": ONES[:1], "v": ONES[:1]}, "must both have"),
    ({"v": ONES * np.nan}, "v.npy holds NaN"), ({"q": ONES * 6e4, "k": ONES * 6e4}, "could pass 2^24")])
def test_names_what_is_wrong_with_the_files(tmp_path, arrays, cause):
    save(tmp_path, **{"q": ONES, "k": ONES, "v": ONES, **arrays})
    assert cause in sample("attention", *FILES, cwd=tmp_path, status=2)
    assert not (tmp_path / "out.npy").exists()
