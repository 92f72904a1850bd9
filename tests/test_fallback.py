"""A row that the driver refuses gives way to the next. refusing_driver.c stands in for such a driver."""

import os
import re

import pytest

from sdk import BIN, ROOT, run, sample

CPU_ROW = "#define GROUP 1\n"


@pytest.fixture(scope="module")
def refusing(tmp_path_factory):
    library = tmp_path_factory.mktemp("preload") / "refusing_driver.so"
    run("cc", "-shared", "-fPIC", "-Wall", "-Wextra", "-Werror", ROOT / "tests/refusing_driver.c",
        "-o", library, "-ldl")
    return {"LD_PRELOAD": str(library), "CLKIT_TARGET": "cpu", "CLKIT_FALLBACK": "", "CLKIT_CACHE": "off",
            "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"}


@pytest.mark.parametrize("name, refused", [
    ("matrixMul", {"REFUSED_TEXT": "#define BLOCK_BYTES"}),
    ("radixSort", {"REFUSED_TEXT": CPU_ROW, "REFUSED_KERNEL": "move_keys"})],  # not its first kernel
    ids=["build", "launch"])
def test_the_next_row_does_the_work_and_says_so_once(refusing, name, refused):
    report = sample(name, "--quick", "--step=library", env={**refusing, **refused})
    assert report.count("_cpu.cl: ") == 1 and "uses slower kernels" in report and report.endswith("PASSED\n")
    sample(name, "--quick", "--step=library", env={**refusing, **refused, "CLKIT_FALLBACK": "off"}, status=3)


def test_an_fft_falls_back_if_only_the_kernel_for_its_length_is_refused(refusing):
    refused = {"CLKIT_TARGET": "gpu", "REFUSED_TEXT": "STAGE(0,16,1)"}
    report = sample("fft", "--quick", "--step=library", env={**refusing, **refused})
    assert "fft_local.cl" in report and "uses slower kernels" in report and report.endswith("PASSED\n")


def test_if_every_row_is_refused_the_error_is_the_drivers(refusing):
    report = sample("matrixMul", "--quick", "--step=library", status=3,
                    env={**refusing, "REFUSED_TEXT": "#define TRANSPOSE_A"})
    assert "CL_BUILD_PROGRAM_FAILURE" in report and "slower" not in report


def test_the_selftest_reports_rows_rates_and_fallbacks(refusing):
    report = run(BIN / "clkit", "selftest", "histogram", env={**refusing, "REFUSED_TEXT": CPU_ROW})
    assert re.search(r"^histogram +ok +[\d.]+ . words/s +histogram_gpu.cl GROUP=", report, re.MULTILINE)
    assert re.search(r"Fallbacks: *\n +histogram .* histogram_cpu.cl", report)
    assert "1 right, 0 failed" in report

    report = run(BIN / "clkit", "selftest", "histogram", env={**refusing, "REFUSED_TEXT": "kernel"}, status=1)
    assert re.search(r"^histogram +ERROR", report, re.MULTILINE) and "0 right, 1 failed" in report
