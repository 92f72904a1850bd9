"""Runs every sample with --quick on each rig, and prints a table of sample by rig."""

import argparse
import collections
import concurrent.futures
import functools
import os
import pathlib
import subprocess
import sys
import time
from typing import Dict, List

import host
import makers
import panfrost
import rigs
from rigs import EXTRAS, Column, Result

RIGS = {**rigs.RIGS, "panfrost": panfrost.columns, "nvidia": makers.nvidia_drivers, "amd": makers.amd,
        "intel-gpu": makers.intel}
BOARDS = "boards"  # tests of their own, not a column
WORKERS = len(os.sched_getaffinity(0))

Table = Dict[str, Dict[str, Result]]  # by column, then by sample


def parse_arguments() -> argparse.Namespace:
    def words(text: str) -> List[str]:
        return text.replace(",", " ").split()

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rigs", type=words, default=[], help="by default, all")
    parser.add_argument("--columns", type=words, default=[], help="parts of the columns' titles")
    parser.add_argument("--only", type=words, default=[], help="parts of the samples' names")
    arguments = parser.parse_args()

    known = [*RIGS, BOARDS]
    for name in set(arguments.rigs) - set(known):
        sys.exit(f'error: there is no rig "{name}". There are: {", ".join(known)}')
    arguments.rigs = [name for name in known if name in (arguments.rigs or known)]

    listing = host.run(["sh", "shared/mk/list.sh", "projects"]).output
    samples = [pathlib.Path(line).name for line in listing.splitlines() if line.startswith("src/")]
    samples.extend(EXTRAS)
    for part in arguments.only:
        if not any(part in sample for sample in samples):
            sys.exit(f'error: no sample has "{part}" in its name')
    arguments.samples = [name for name in samples if any(part in name for part in arguments.only or [""])]
    return arguments


@functools.lru_cache(maxsize=None)
def make(*words: str) -> host.Outcome:
    outcome = host.run(["make", "-s", *words])
    if "warning:" in outcome.output:
        print(outcome.output, flush=True)
    return outcome


def build(column: Column, *goal: str) -> host.Outcome:
    return make(*goal, f"arch={column.arch}", f"draft={column.draft:d}")


def check(column: Column, sample: str) -> Result:
    folder = EXTRAS.get(sample, f"src/{sample}")
    library = build(column, "library")
    built = build(column, "-j1", "-C", folder) if library.status == 0 else library
    if built.status != 0:
        return Result("FAIL", built.output)
    if f"Skipping {folder}" in built.output:
        return Result("skip", built.output.strip())
    if not column.draft and build(column, "-C", folder, "print-kind").output.split()[-1] != "program":
        return Result("skip", "it is not a program")

    name = build(column, "-C", folder, "print-executable").output.split()[-1]
    platform = f"linux-{column.arch}" if column.arch else "linux"
    programs = host.ROOT / "bin" / platform / "release"
    result = column.check(programs / (folder if folder.startswith("tests/") else name))
    if result.mark == "FAIL" and "error while loading shared libraries: libmpi" in result.details:
        return Result("skip", "this rig has no MPI")
    return result


def fill(column: Column, samples: List[str]) -> Dict[str, Result]:
    start = time.monotonic()
    build(column, "library")
    samples = [sample for sample in samples if sample not in EXTRAS or sample in column.extras]
    with concurrent.futures.ThreadPoolExecutor(WORKERS) as pool:
        results = dict(zip(samples, pool.map(functools.partial(check, column), samples)))
    counts = collections.Counter(result.mark for result in results.values())
    summary = ", ".join(f"{count} {mark}" for mark, count in counts.items())
    failed = [sample for sample, result in results.items() if result.mark == "FAIL"]
    print(f"{column.title}: {summary} in {time.monotonic() - start:.0f} s.", *failed, flush=True)
    return results


def print_details(table: Table) -> None:
    """Each failure in full, and each remark or reason once."""
    titles_by_remark = collections.defaultdict(list)
    for title, results in table.items():
        for sample, result in results.items():
            if result.mark == "FAIL":
                print(f"\n==== {sample} on {title}\n" + "\n".join(result.details.splitlines()[-40:]))
            else:
                for line in result.details.splitlines():
                    titles_by_remark[sample, line].append(title)
    print()
    for (sample, line), titles in sorted(titles_by_remark.items()):
        print(f"{sample} ({', '.join(titles)}): {line}")


def print_table(table: Table, samples: List[str]) -> None:
    headings = [title.partition(" ") for title in table]
    rows = [["", *(heading[0] for heading in headings)], ["", *(heading[2] for heading in headings)]]
    rows += [[sample, *(results[sample].mark if sample in results else "" for results in table.values())]
             for sample in samples if any(sample in results for results in table.values())]
    widths = [max(map(len, cells)) for cells in zip(*rows)]
    print()
    for row in rows:
        print("  ".join(cell.ljust(width) for cell, width in zip(row, widths)).rstrip())


def main() -> int:
    arguments = parse_arguments()
    table: Table = {}
    absent = []
    for name in arguments.rigs:
        try:
            for column in RIGS[name]() if name != BOARDS else []:
                if any(part in column.title.replace(" ", "-") for part in arguments.columns or [""]):
                    table[column.title] = fill(column, arguments.samples)
        except host.Unavailable as reason:
            absent.append(f"Skipped the rig {name}: {reason}")

    marks = collections.Counter(result.mark for results in table.values() for result in results.values())
    if BOARDS in arguments.rigs:
        tests = [sys.executable, "-m", "pytest", "-q", "-rfEs", "-p", "no:cacheprovider", "tests/boards.py"]
        marks["FAIL" if subprocess.run(tests, cwd=host.ROOT).returncode else "ok"] += 1
    if table:
        print_details(table)
        print_table(table, arguments.samples)

    passed = marks["ok"] + marks["ok*"]
    print("", *absent, f"{passed} passed, {marks['FAIL']} failed, {marks['skip']} skipped", sep="\n")
    return 1 if marks["FAIL"] or not passed else 0


if __name__ == "__main__":
    sys.exit(main())
