"""The tests of tests/toolkit on further devices, and the softmax sample that is built from the toolkit."""

import re

import numpy
import pytest

from sdk import BIN, ROOT, require, run, sample


def test_under_the_race_detector():
    require("oclgrind", "oclgrind")
    if not (BIN / "tests/toolkit").exists():
        run("make", "tests/toolkit", cwd=ROOT)
    report = run("oclgrind", "--data-races", "--check-api", "--build-options", "-cl-opt-disable",
                 BIN / "tests/toolkit", "--gtest_brief=1")
    assert "[  PASSED  ]" in report and not re.search(r"^\s+(Kernel|Entity):", report, re.MULTILINE), report


@pytest.mark.parametrize("target, shape", [("", (2, 3, 5)), ("", (4, 40001)),
                                           ("gpu", (67, 33)), ("gpu", (4, 20001))])
def test_softmax_of_huge_masked_and_undefined_scores(tmp_path, target, shape):
    scores = numpy.random.default_rng(1).normal(0, 30, shape).astype("f4")
    rows = scores.reshape(-1, shape[-1])
    rows[0] += 1e4
    rows[1, :-2] = -numpy.inf
    rows[2, 1] = numpy.nan
    numpy.save(tmp_path / "x.npy", scores)
    sample("softmax", "--quick", "--step=tiles", "--input=x.npy", "--output=p.npy", cwd=tmp_path,
           env={"CLKIT_TARGET": target})
    powers = numpy.exp(scores.astype("f8") - scores.max(-1, keepdims=True))
    expected = powers / powers.sum(-1, keepdims=True)
    numpy.testing.assert_allclose(numpy.load(tmp_path / "p.npy"), expected, rtol=2e-5, atol=1e-37)
