"""The flags, reports and exit statuses that clkit::Sample gives every sample."""

import csv
import re

import pytest

from sdk import BIN, copy_sdk, run, sample


@pytest.mark.parametrize("option, cause", [
    ("--size=abc", "abc"), ("--size=-3", "-3"), ("--size=0", "--size"), ("--size=1.5", "1.5"),
    ("--size", "--size"), ("--size=1e30", "1e30"), ("--quick=1", "--quick"), ("stray", "stray"),
    ("--step=none", "scalar, float4")])
def test_a_bad_option_is_named(option, cause):
    report = sample("vectorAdd", "--quick", option, status=2)
    assert cause in report and report.splitlines()[-1] == "FAILED"


def test_an_output_that_cannot_be_written_is_refused_before_the_work(tmp_path):
    report = sample("matrixMul", f"--output={tmp_path}/missing/c.npy", status=2)
    assert "missing/c.npy" in report and "Check" not in report


def test_size_and_step_choose_the_work():
    report = sample("vectorAdd", "--quick", "--size=1e3", "--step=float4")
    assert "Check float4: ok (1000 values" in report and "scalar" not in report


def test_csv_has_a_row_for_each_step():
    lines = sample("vectorAdd", "--quick", "--csv").splitlines()
    heading = next(i for i, line in enumerate(lines) if line.startswith("step,"))
    rows = list(csv.DictReader(lines[heading:-1]))
    assert [row["step"] for row in rows] == ["scalar", "float4"]
    assert all(float(row["ms"]) > 0 for row in rows)


def test_peaks_are_remembered_and_a_damaged_or_beaten_record_is_replaced(tmp_path):
    cache = {"XDG_CACHE_HOME": str(tmp_path), "POCL_CACHE_DIR": str(tmp_path / "pocl")}
    assert "% of " in sample("template", "--size=1000", env=cache)
    record, = tmp_path.glob("clkit/peaks-*")
    record.write_text("clkit-peaks 1\nbandwidth 123000000000\nfp32 1e15\nfp64 0\n#")
    assert "of 123 GB/s" in sample("template", "--size=1000", env=cache)
    record.write_text("clkit-peaks 1\nbandwidth 12")
    assert "of 12 B/s" not in sample("template", "--size=1000", env=cache)
    assert "fp64" in record.read_text()

    busy = "clkit-peaks 1\nbandwidth 1000\nfp32 1e15\nfp64 0\n#"
    record.write_text(busy + " excused 1e12")
    assert ">100% of 1 kB/s" in sample("template", "--size=1000", env=cache)
    record.write_text(busy)
    report = sample("template", "--size=1000", "--trace=/dev/null", env=cache)
    assert re.search(r" \d\d?\.\d% of \S+ [GT]B/s", report) and record.read_text() != busy
    assert "multiply_add" not in report, "the peaks' kernels are not the program's"
    assert re.search(r"^build +scale.cl[^%\n]*$", report, re.MULTILINE), "a build has no share"


def test_a_lack_of_memory_is_reported_with_the_size():
    report = run("sh", "-c", f"ulimit -v 8000000; exec '{BIN}/vectorAdd' --size=3e9", status=2)
    assert "too little memory for another 12000000000 bytes" in report


@pytest.mark.parametrize("megabytes", [700, 900, 1100])
def test_a_lack_of_memory_in_the_driver_is_no_crash(megabytes):
    line = f"ulimit -v {megabytes}000; '{BIN}/vectorAdd' --quick --size=5e7; echo $?"
    *_, message, verdict, status = run("sh", "-c", line, timeout=60).splitlines()
    assert message.startswith("error: ") and verdict == "FAILED" and status in ("2", "3")


def test_a_program_without_checks_says_so(tmp_path):
    sdk = copy_sdk(tmp_path / "sdk")
    (sdk / "src/template/main.cpp").write_text("""#include <clkit/sample.hpp>
        int main(int argc, char** argv) { return clkit::Sample(argc, argv, "Only times.").finish(); }""")
    run("make", "template", cwd=sdk)
    assert run(sdk / "bin/linux/release/template").endswith("\nNothing was checked.\n")
