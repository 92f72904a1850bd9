"""Runs the GoogleTest programs, then pytest, and ends with one count of both.

    run.py BIN_FOLDER [ONLY [PYTEST_OPTION...]]

ONLY is part of a name, or --tools for the files in TOOLS, which are otherwise left out.
"""

import collections
import concurrent.futures
import importlib.util
import os
import pathlib
import subprocess
import sys
import tempfile
import time
import xml.etree.ElementTree

TESTS = pathlib.Path(__file__).resolve().parent
WORKERS = min(len(os.sched_getaffinity(0)) + 1, 8)  # one more, since a test often waits
# These test what surrounds the library, and spend their time on building it in other ways.
TOOLS = {f"test_{name}.py" for name in ["bench", "browser", "browser_refusals", "debugging", "growing",
                                        "install", "legacy", "make", "planted_faults", "released", "runtime",
                                        "tune"]}


def count(report, status):
    """The outcomes in a JUnit file. A program that died counts as one failure."""
    outcomes = collections.Counter()
    for case in xml.etree.ElementTree.parse(report).iter("testcase") if report.exists() else []:
        tags = {child.tag for child in case}
        skipped = "skipped" in tags or case.get("result") == "skipped"
        outcomes["failed" if tags & {"failure", "error"} else "skipped" if skipped else "passed"] += 1
    if status != 0 and not outcomes["failed"]:
        outcomes["failed"] += 1
    return outcomes


def other_targets(binaries):
    devices = subprocess.run([binaries / "clkit", "devices"], capture_output=True, text=True).stdout
    return ["portable", "gpu", "mali"] + (["cpu", "pascal", "ampere"] if "NVIDIA" in devices else [])


def run_gtest(program, target, scratch):
    report = scratch / f"{program.name}-{target}.xml"
    command = [program, "--gtest_brief=1", f"--gtest_output=xml:{report}"]
    environment = dict(os.environ)
    if target:
        command.append("--gtest_filter=*Kernels.*:*Kernels/*")
        environment["CLKIT_TARGET"] = target
    start = time.monotonic()
    run = subprocess.run(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                         text=True, errors="replace")
    outcomes = count(report, run.returncode)
    if outcomes:
        label = f"tests/{program.name}" + (f" with CLKIT_TARGET={target}" if target else "")
        details = run.stdout if outcomes["failed"] or outcomes["skipped"] else ""
        summary = ", ".join(f"{number} {outcome}" for outcome, number in outcomes.items())
        print(f"{details}{label}: {summary} in {time.monotonic() - start:.0f} s", flush=True)
    return outcomes


def is_chosen(file, only):
    if only in ("", "--tools"):
        return (file.name in TOOLS) == (only == "--tools")
    return only in file.name


def run_pytest(binaries, only, scratch):
    files = sorted(file for file in TESTS.glob("test_*.py") if is_chosen(file, only))
    if not files:
        return collections.Counter()
    if not importlib.util.find_spec("pytest"):
        print(f"Skipping {len(files)} files of tests: they need the package python3-pytest.")
        return collections.Counter(skipped=len(files))
    report = scratch / "pytest.xml"
    # Each worker that has a test of a file builds that file's scratch SDK, so files are split only if few.
    share = "loadfile" if len(files) > 2 * WORKERS else "loadgroup"
    parallel = [f"-n{WORKERS}", f"--dist={share}"] if importlib.util.find_spec("xdist") else []
    command = [sys.executable, "-m", "pytest", "-q", "-rfEs", "--durations=15", "-p", "no:cacheprovider",
               f"--junitxml={report}", *parallel, *sys.argv[3:], *files]
    run = subprocess.run(command, env=dict(os.environ, CLKIT_TEST_BIN=str(binaries)))
    return count(report, run.returncode)


def main():
    binaries = pathlib.Path(sys.argv[1]).resolve()
    only = sys.argv[2] if len(sys.argv) > 2 else ""
    os.environ.setdefault("CLKIT_TUNING", "off")  # the built-in rows are under test
    os.environ.setdefault("CLKIT_FALLBACK", "off")  # and none may hide behind the next
    # Peaks that are measured while other tests run are too low, and must not be remembered for the user.
    os.environ["XDG_CACHE_HOME"] = str(TESTS.parent / "obj/test-cache")
    programs = [binaries / "tests" / makefile.parent.name for makefile in sorted(TESTS.glob("*/Makefile"))
                if only in makefile.parent.name]
    targets = ["", *other_targets(binaries)] if programs else []
    total = collections.Counter()
    with tempfile.TemporaryDirectory() as folder:
        scratch = pathlib.Path(folder)
        with concurrent.futures.ThreadPoolExecutor(WORKERS) as pool:
            runs = [pool.submit(run_gtest, program, target, scratch)
                    for target in targets for program in programs]
        for run in runs:
            total += run.result()
        total += run_pytest(binaries, only, scratch)
    if total["skipped"]:
        print(f"{total['skipped']} skipped")
    print(f"{total['passed']} passed, {total['failed']} failed")
    return 1 if total["failed"] or not total["passed"] else 0


if __name__ == "__main__":
    sys.exit(main())
