"""The tests of tests/toolkit on further devices, and the softmax sample that is built from the toolkit."""

import pathlib
import re

import numpy
import pytest

from sdk import BIN, ROOT, require, run, sample

INTEL = pathlib.Path.home() / ".cache/clkit/rigs/intel"


def toolkit_tests(*launcher, **settings):
    if not (BIN / "tests/toolkit").exists():
        run("make", "tests/toolkit", cwd=ROOT)
    return run(*launcher, BIN / "tests/toolkit", "--gtest_brief=1", **settings)


def test_under_the_race_detector():
    require("oclgrind", "oclgrind")
    report = toolkit_tests("oclgrind", "--data-races", "--check-api", "--build-options", "-cl-opt-disable")
    assert "[  PASSED  ]" in report and not re.search(r"^\s+(Kernel|Entity):", report, re.MULTILINE), report


def test_with_the_sub_groups_of_khronos_and_intel():
    if not INTEL.exists():
        pytest.skip("needs Intel's runtime, which `make test-portable rigs=intel` fetches")
    settings = {"LD_LIBRARY_PATH": str(INTEL / "lib"), "OCL_ICD_VENDORS": str(INTEL / "etc/OpenCL/vendors"),
                "CLKIT_DEVICE": "Intel(R) OpenCL", "CLKIT_TARGET": "gpu"}
    assert "[  PASSED  ]" in toolkit_tests(env=settings)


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
