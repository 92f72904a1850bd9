"""Every sample's check catches a small mistake in its kernels. planted_faults.py lists them."""

import os
import re

import numpy as np
import pytest

from planted_faults import FAULTS, LAST_TERM
from sdk import ROOT, SAMPLES, run, sample


@pytest.fixture(scope="module")
def expect_caught(tmp_path_factory):
    folder = tmp_path_factory.mktemp("preload")
    run("cc", "-shared", "-fPIC", "-Wall", "-Wextra", "-Werror", ROOT / "tests/plant_fault.c",
        "-o", folder / "plant_fault.so", "-ldl")

    def expect(command, old, new, **arrays):
        for option, array in arrays.items():
            np.save(folder / f"{option}.npy", array)
        # clkit's cache goes by the source as it was, so it would hide the fault or keep it.
        environment = {"LD_PRELOAD": str(folder / "plant_fault.so"), "FAULT_OLD": old, "FAULT_NEW": new,
                       "CLKIT_CACHE": "off",
                       "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"}
        output = sample(*command.split(), "--quick", *(f"--{option}={option}.npy" for option in arrays),
                        env=environment, cwd=folder, status=None, timeout=120)
        if "SKIPPED" in output:
            pytest.skip(output.splitlines()[-1])
        assert "a fault was planted" in output, f"no kernel holds `{old}`"
        assert re.search(r"^Check .*: (WRONG|[1-9]\d* of \d+ values are wrong)", output, re.MULTILINE), output
        assert "FAILED" in output.splitlines()

    return expect


def test_each_sample_in_the_index_has_a_fault():
    listed = re.findall(r"^\| \[(.+?)\]", (ROOT / "docs/samples.md").read_text(), re.MULTILINE)
    assert "template" in listed
    programs = set(listed) & set(SAMPLES)
    assert programs <= {command.split()[0] for command, _, _ in FAULTS}, "add a row to planted_faults.py"


@pytest.mark.parametrize("command, old, new", FAULTS, ids=[fault[0] for fault in FAULTS])
def test_the_check_catches(expect_caught, command, old, new):
    expect_caught(command, old, new)


def test_a_dropped_term_shows_among_positive_ones(expect_caught):
    values = np.random.default_rng(1).random((4, 10000), np.float32)
    expect_caught("matrixMul --step=naive", *LAST_TERM, a=values, b=values.T)


SCALES = np.logspace(-12, 12, 6)
RANDOM = np.random.default_rng(1).standard_normal((6, 6))
HILBERT = 1 / (1 + np.arange(5) + np.arange(5)[:, None])
TRIANGULAR = np.triu(RANDOM * 30, 1) + np.eye(6)


@pytest.mark.parametrize("factor", ["2", "-1"])
@pytest.mark.parametrize("a", [RANDOM * SCALES, RANDOM * SCALES[:, None], HILBERT, TRIANGULAR],
                         ids=["columns", "rows", "hilbert", "triangular"])
def test_a_multiple_of_the_inverse_is_wrong(expect_caught, a, factor):
    expect_caught("matrixInverse --step=one-group", "n + column] = TABLEAU(matrix)[row * 2 * n + n",
                  f"n + column] = {factor} * TABLEAU(matrix)[row * 2 * n + n", input=a.astype("f4"))


def test_an_inverse_that_is_one_percent_off_is_wrong(expect_caught):
    expect_caught("matrixInverse --step=one-group", "n + column] = TABLEAU(matrix)[row * 2 * n + n",
                  "n + column] = 1.01f * TABLEAU(matrix)[row * 2 * n + n", input=TRIANGULAR.astype("f4"))
