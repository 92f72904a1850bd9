"""The rigs. Each gives one or more columns of the table."""

import dataclasses
import functools
import pathlib
import re
from typing import Callable, Dict, List, Tuple

import host
from host import Machine, Outcome

# Rows beside the samples, and their folders: all the library's algorithms, and the toolkit's tests.
SELFTEST, TOOLKIT = "selftest", "toolkit"
EXTRAS = {SELFTEST: "tools/clkit", TOOLKIT: "tests/toolkit"}


@dataclasses.dataclass
class Result:
    mark: str  # ok, ok* (with a remark), skip or FAIL
    details: str = ""


@dataclasses.dataclass
class Column:
    title: str
    check: Callable[[pathlib.Path], Result]  # is given a sample's program
    arch: str = ""
    draft: bool = False  # its programs are never run, so they need no optimising
    extras: Tuple[str, ...] = ()  # `check` is given these programs too


def worst_of(results: List[Result]) -> Result:
    worst = max((result.mark for result in results), key=["ok", "ok*", "FAIL"].index, default="ok")
    return Result(worst, "\n".join(sorted({result.details for result in results if result.mark == worst})))


def program_name(source: str) -> str:
    file = re.search(r'^#line \d+ "(.*\.cl)"', source, re.MULTILINE)
    return file[1] if file else "a program made from text"


def judge(outcome: Outcome) -> Result:
    if outcome.status == 77:
        return Result("skip", outcome.output.splitlines()[-1])
    # Oclgrind reports on stderr, and leaves the exit status alone.
    reported = re.search(r"^(Oclgrind|OCLGRIND)|^\s+(Kernel|Entity):", outcome.output, re.MULTILINE)
    if outcome.status == 0 and "PASSED" in outcome.output.splitlines() and not reported:
        return Result("ok")
    return Result("FAIL", f"{outcome.output}\nExit status {outcome.status}")


def running(title: str, machine: Machine, device: str, arch: str = "", **settings: object) -> Column:
    """`device` is part of a name, so that no other device can pass in the rig's place."""
    def check(program: pathlib.Path) -> Result:
        return judge(machine.run(program, "--quick", f"--device={device}", **settings))

    return Column(title, check, arch)


def pocl() -> List[Column]:
    # No CPU limits its groups so, and without the limit the kernels that the tests compiled serve again.
    cpu = Machine({"POCL_MEMORY_LIMIT": 1})
    small = Machine({"POCL_MAX_WORK_GROUP_SIZE": 64, "POCL_MEMORY_LIMIT": 1})
    return [running(f"pocl {target}", cpu if target == "cpu" else small, "Portable Computing Language",
                    CLKIT_TARGET=target)
            for target in ("portable", "gpu", "cpu", "mali", "midgard")]


def oclgrind() -> List[Column]:
    host.require("oclgrind")
    limits = ["--max-wgsize", 256, "--local-mem-size", 32 << 10, "--constant-mem-size", 64 << 10,
              "--global-mem-size", 256 << 20, "--compute-units", 4]
    # Optimised, ordinary code uses LLVM operations that Oclgrind lacks.
    checks = ["--check-api", "--data-races", "--build-options", "-cl-opt-disable", "--max-errors", 20]
    # MPI's hwloc would ask the device for other vendors' properties, which --check-api reports.
    machine = Machine({"HWLOC_COMPONENTS": "-opencl"}, ["oclgrind", *limits, *checks])
    return [running(f"oclgrind {target}", machine, "Oclgrind", CLKIT_TARGET=target)
            for target in ("portable", "mali")]


def cross() -> List[Column]:
    for processor in host.PROCESSORS.values():
        host.require(f"{processor.triplet}-g++")
    return [Column(f"builds {arch}", lambda program: Result("ok"), arch, draft=True)
            for arch in host.PROCESSORS]


def foreign(arch: str) -> List[Column]:
    return [running(arch, host.foreign_pocl(arch), "Portable Computing Language", arch)]


def intel_runtime() -> Machine:
    root = host.conda("intel", "intel-opencl-rt")
    return Machine({"LD_LIBRARY_PATH": root / "lib", "OCL_ICD_VENDORS": root / "etc/OpenCL/vendors"}, [], 900)


def intel() -> List[Column]:
    return [running("intel", intel_runtime(), "Intel(R) OpenCL")]


def subgroups() -> List[Column]:
    def check(width: int, program: pathlib.Path) -> Result:
        word = {"clkit": "selftest", "toolkit": "--gtest_filter=Collectives*:Tiles*"}.get(program.name)
        outcome = machine.run(program, word or "--quick", CLKIT_DEVICE="Intel(R) OpenCL", CLKIT_TARGET="gpu",
                              CL_CONFIG_CPU_VECTORIZER_MODE=width, CLKIT_TEST_SUB_GROUP_WIDTH=width,
                              CLKIT_CACHE="off")
        return Result("ok") if word and outcome.status == 0 else judge(outcome)

    machine = intel_runtime()
    return [Column(f"subgroups {width}", functools.partial(check, width), extras=(SELFTEST, TOOLKIT))
            for width in (8, 16, 32, 64)]


def rusticl() -> List[Column]:
    host.require("bwrap")
    architecture = host.run(["dpkg", "--print-architecture"]).output.strip()
    # Debian 13's Mesa 25.0 miscompiles several kernels for llvmpipe.
    root = host.sysroot("rusticl", "forky", architecture, "mesa-opencl-icd")
    # Mesa looks for its headers and built-in functions under /usr, so the program gets the rig's /usr.
    settings = {"RUSTICL_ENABLE": "llvmpipe", "OCL_ICD_VENDORS": root / "etc/OpenCL/vendors/rusticl.icd"}
    mounts = ["--dev-bind", "/", "/", "--ro-bind", root / "usr", "/usr"]
    machine = Machine(settings, ["bwrap", "--die-with-parent", *mounts])
    return [running("rusticl", machine, "rusticl")]


RIGS: Dict[str, Callable[[], List[Column]]] = {
    "pocl": pocl,
    "oclgrind": oclgrind,
    "cross": cross,
    **{arch: functools.partial(foreign, arch) for arch in host.PROCESSORS},
    "intel": intel,
    "subgroups": subgroups,
    "rusticl": rusticl,
}
