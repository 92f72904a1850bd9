"""Has a maker's own compiler build every program that a sample would give to one of its cards.

The sample runs on a stand-in, which keeps the programs and runs none of them. Its results are therefore
wrong, and one that stops at a wrong result shows only its programs up to there.
"""

import csv
import dataclasses
import functools
import pathlib
import re
import tempfile
from typing import Callable, Dict, List, Tuple

import host
from rigs import SELFTEST, Column, Result, program_name, worst_of

STAND_IN = host.ROOT / "obj/rigs/card_stand_in.so"
# What the runtime says of a program that does not build, or a launch that does not fit it.
HOST_FAULT = re.compile(r"^(?!Check .*: ok).*(cannot (run|compile|load the kernel) |no tuning row).*", re.M)


class Rejected(Exception):
    """Holds what the compiler said."""


@dataclasses.dataclass
class Usage:
    """The most that any kernel of a program takes."""

    registers: int
    spilled_bytes: int
    local_bytes: int


Compiler = Callable[[pathlib.Path], Usage]  # is given a source file, in a folder that it may write to


@dataclasses.dataclass(frozen=True)
class Card:
    name: str
    extensions: str
    largest_group: int
    local_kib: int
    sm: int = 0


def most(pattern: str, report: str) -> int:
    return max(map(int, re.findall(pattern, report)), default=0)


def output_of(*command: object) -> str:
    outcome = host.run(command, seconds=600)
    if outcome.status != 0:
        raise Rejected(outcome.output)
    return outcome.output


@functools.lru_cache(maxsize=None)
def judge_program(card: Card, compiler: Compiler, report: pathlib.Path, source: str) -> Result:
    name = program_name(source)
    with tempfile.TemporaryDirectory() as folder:
        file = pathlib.Path(folder, "program.cl")
        file.write_text(source)
        try:
            usage = compiler(file)
        except Rejected as reason:
            return Result("FAIL", f"{name} does not build:\n{reason}")
    with report.open("a") as table:
        csv.writer(table).writerow([name, *dataclasses.astuple(usage)])
    if usage.spilled_bytes == 0 and usage.local_bytes <= card.local_kib << 10:
        return Result("ok")
    return Result("ok*", f"{name} takes {usage.registers} registers and {usage.local_bytes} bytes of local "
                         f"memory, and spills {usage.spilled_bytes}")


@functools.lru_cache(maxsize=None)
def programs_of(card: Card, program: pathlib.Path) -> Tuple[host.Outcome, List[str]]:
    with tempfile.TemporaryDirectory() as folder:
        # Its own cache, so that the peaks that it measures of idle kernels are not kept.
        machine = host.Machine({
            "LD_PRELOAD": STAND_IN, "STAND_IN_NAME": card.name, "STAND_IN_SM": card.sm,
            "STAND_IN_EXTENSIONS": f"cl_khr_int64_base_atomics {card.extensions}",
            "STAND_IN_GROUP": card.largest_group, "STAND_IN_LOCAL_KIB": card.local_kib,
            "STAND_IN_SOURCES": folder, "XDG_CACHE_HOME": folder, "CLKIT_CACHE": "off",
            "POCL_CACHE_DIR": host.CACHE / "stand-in-kernels"}, patience_seconds=900)
        first_word = "selftest" if program.name == "clkit" else "--quick"
        outcome = machine.run(program, first_word, "--device=stand-in")
        files = pathlib.Path(folder).glob("*.cl")
        return outcome, sorted({file.read_text(errors="replace") for file in files})


def check(card: Card, compiler: Compiler, report: pathlib.Path, program: pathlib.Path) -> Result:
    outcome, sources = programs_of(card, program)
    if outcome.status == 77:
        return Result("skip", outcome.output.splitlines()[-1])
    fault = HOST_FAULT.search(outcome.output)
    if fault or not sources:
        return Result("FAIL", outcome.output[fault.start():][:2000] if fault else outcome.output)
    return worst_of([judge_program(card, compiler, report, source) for source in sources])


def columns(titles: Dict[str, Tuple[Card, Compiler]]) -> List[Column]:
    host.build_stand_in(STAND_IN, source="tools/rigs/card_stand_in.c")
    made = []
    for title, (card, compiler) in titles.items():
        report = STAND_IN.with_name(title.replace(" ", "-") + ".csv")
        report.write_text("program,registers,spilled_bytes,local_bytes\n")
        made.append(Column(title, functools.partial(check, card, compiler, report), extras=(SELFTEST,)))
    return made
