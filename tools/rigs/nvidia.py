"""Has NVIDIA's OpenCL compiler and assembler build every program that a sample would give to a card.

The sample runs on a stand-in, which keeps the programs and runs none of them. Its results are therefore
wrong, and one that stops at a wrong result shows only its programs up to there.
"""

import dataclasses
import functools
import pathlib
import re
import subprocess
import sys
import tempfile
from typing import List

import host
from rigs import Column, Result

GENERATIONS = {"maxwell": 52, "pascal": 61, "turing": 75, "ampere": 86, "hopper": 90}
LOCAL_KIB = {86: 99, 90: 227}
STAND_IN = host.ROOT / "obj/rigs/nvidia_stand_in.so"
# What the runtime says of a program that does not build, or a launch that does not fit it.
HOST_FAULT = re.compile(r"^.*cannot (run|compile|load the kernel) .*|^.*no tuning row.*", re.MULTILINE)


@dataclasses.dataclass(frozen=True)
class Tools:
    compiler: pathlib.Path
    assembler: pathlib.Path


def for_sm90a(ptx: str) -> str:
    """As runtime/program/sm90a.cpp does, with a version of PTX that has the instructions."""
    ptx = re.sub(r"\.version \S+", ".version 8.5", ptx).replace(".target sm_90", ".target sm_90a")
    if "setmaxnreg" in ptx:
        ptx = ptx.replace("\n.reqntid", "\n.minnctapersm 1\n.reqntid")
    return ptx.replace("//sm_90a ", "")


@functools.lru_cache(maxsize=None)
def judge_program(tools: Tools, sm: int, source: str) -> Result:
    files = re.findall(r'^#line \d+ "(.*\.cl)"', source, re.MULTILINE)
    name = files[0] if files else "a program made from text"
    compiled = subprocess.run([sys.executable, "tools/rigs/nvidia_compile.py", tools.compiler, str(sm)],
                              input=source, capture_output=True, text=True, errors="replace", cwd=host.ROOT)
    if compiled.returncode != 0:
        return Result("FAIL", f"{name} does not compile:\n{compiled.stdout}{compiled.stderr}")

    is_sm90a = "//sm_90a " in compiled.stdout
    with tempfile.NamedTemporaryFile("w", suffix=".ptx") as file:
        file.write(for_sm90a(compiled.stdout) if is_sm90a else compiled.stdout)
        file.flush()
        architecture = "sm_90a" if is_sm90a else f"sm_{sm}"
        report = host.run([tools.assembler, "-v", f"-arch={architecture}", file.name, "-o", "/dev/null"])

    def most(pattern: str) -> int:
        return max(map(int, re.findall(pattern, report.output)), default=0)

    spilled, registers = most(r"(\d+) bytes spill stores"), most(r"(\d+) registers")
    memory = most(r"(\d+) bytes smem")
    # ptxas allows 48 KiB. A driver may allow all that the card has, and where it does not a call falls back.
    errors = re.findall(r"^ptxas.* (?:error|fatal) .*", report.output, re.MULTILINE)
    is_only_large = errors and all("too much shared data" in error for error in errors)
    if report.status != 0 and not (is_only_large and memory <= LOCAL_KIB.get(sm, 48) << 10):
        return Result("FAIL", f"{name} does not assemble:\n{report.output}")
    remark = f"{name} takes {registers} registers and {memory} bytes of local memory, and spills {spilled}"
    return Result("ok*", remark) if spilled or is_only_large else Result("ok")


def check(tools: Tools, sm: int, program: pathlib.Path) -> Result:
    with tempfile.TemporaryDirectory() as folder:
        # Its own cache, so that the peaks that it measures of idle kernels are not kept.
        machine = host.Machine({"LD_PRELOAD": STAND_IN, "STAND_IN_SM": sm, "STAND_IN_SOURCES": folder,
                                "XDG_CACHE_HOME": folder, "POCL_CACHE_DIR": host.CACHE / "nvidia-kernels",
                                "CLKIT_CACHE": "off"}, patience_seconds=600)
        first_word = "selftest" if program.name == "clkit" else "--quick"
        outcome = machine.run(program, first_word, "--device=NVIDIA")
        sources = sorted({file.read_text(errors="replace") for file in pathlib.Path(folder).glob("*.cl")})
    if outcome.status == 77:
        return Result("skip", outcome.output.splitlines()[-1])
    fault = HOST_FAULT.search(outcome.output)
    if fault or not sources:
        return Result("FAIL", outcome.output[fault.start():][:2000] if fault else outcome.output)
    results = [judge_program(tools, sm, source) for source in sources]
    worst = max((result.mark for result in results), key=["ok", "ok*", "FAIL"].index)
    return Result(worst, "\n".join(sorted({result.details for result in results if result.mark == worst})))


def columns() -> List[Column]:
    driver = host.sysroot("nvidia-535", "bookworm", "amd64", "libnvidia-nvvm4")
    toolkit = host.conda("cuda-12.9", "cuda-nvcc-tools=12.9")
    tools = Tools(next(driver.rglob("libnvidia-nvvm.so.4")), toolkit / "bin/ptxas")
    host.build_stand_in(STAND_IN, source="tools/rigs/nvidia_stand_in.c")
    return [Column(f"nvidia {name}", functools.partial(check, tools, sm), has_selftest=True)
            for name, sm in GENERATIONS.items()]
