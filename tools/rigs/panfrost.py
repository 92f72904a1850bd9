"""Has Mesa's Mali compiler build every program that a sample would give to a Mali.

The sample runs on the stand-in driver, which keeps the programs. Mesa then compiles them under qemu, for
a GPU that does nothing.
"""

import functools
import hashlib
import pathlib
import re
import shutil
import tempfile
from typing import List, Tuple

import host
from rigs import Column, Result, judge, program_name, worst_of

# Each GPU's id in Mesa, and a name that gives it the right tuning rows.
GPUS = {"T620": ("620", "Mali-T860"), "T860": ("860", "Mali-T860"),
        "G52": ("7212", "Mali-G52"), "G610": ("a867", "Mali-G52")}
MALI_SHAPE = re.compile(r"clkit/(array/.*|algo/(convolve|gemm|reduce|scan)/.*|.*mali.*)\.cl")
STAND_IN = host.ROOT / "obj/rigs/libmali.so"
# Mesa's cache for each GPU, holding only OpenCL's built-in functions. They take seconds to prepare.
BUILT_INS = host.CACHE / "panfrost/built-ins"


@functools.lru_cache(maxsize=None)
def programs_of(sample: pathlib.Path, device_name: str) -> Tuple[Result, List[str]]:
    with tempfile.TemporaryDirectory() as folder:
        machine = host.Machine({"OCL_ICD_VENDORS": STAND_IN, "STAND_IN_NAME": device_name})
        outcome = machine.run(sample, "--quick", STAND_IN_SOURCES=folder, CLKIT_CACHE="off")
        return judge(outcome), sorted({file.read_text() for file in pathlib.Path(folder).iterdir()})


def compile_source(machine: host.Machine, gpu: str, source: str, mesa_cache: pathlib.Path) -> host.Outcome:
    with tempfile.NamedTemporaryFile("w", suffix=".cl") as file:
        file.write(source)
        file.flush()
        return machine.run("bin/linux-aarch64/release/tests/compile-only", file.name, PAN_GPU_ID=gpu,
                           MESA_SHADER_CACHE_DIR=mesa_cache)


def compiler_output(machine: host.Machine, gpu: str, source: str) -> host.Outcome:
    """Successes are remembered, as each takes seconds and many samples share the library's programs."""
    remembered = host.CACHE / "panfrost/outputs" / hashlib.sha256((gpu + source).encode()).hexdigest()
    if remembered.exists():
        return host.Outcome(0, remembered.read_text())
    with tempfile.TemporaryDirectory() as folder:
        # A copy, since a kernel that Mesa finds in its cache reports no spills.
        cache = shutil.copytree(BUILT_INS / gpu, pathlib.Path(folder, "cache"))
        outcome = compile_source(machine, gpu, source, cache)
    if outcome.status == 0:
        remembered.parent.mkdir(exist_ok=True)
        remembered.write_text(outcome.output)
    return outcome


def judge_program(source: str, outcome: host.Outcome) -> Result:
    name = program_name(source)
    spills = re.findall(r"(\d+):\d+ spills:fills", outcome.output)
    if outcome.status != 0 or not spills:
        return Result("FAIL", f"{name} does not compile:\n{outcome.output}")

    remarks = []
    if any(int(count) for count in spills):
        remarks.append(f"{name} spills {max(map(int, spills))} registers")
        if MALI_SHAPE.fullmatch(name):
            return Result("FAIL", f"{remarks[0]}:\n{outcome.output}")
    # Mesa's Midgard back end lacks some operations, such as 64-bit division.
    lacking = sorted(set(re.findall(r"MESA: error: (.*)", outcome.output)))
    if lacking:
        remarks.append(f"{name}: {', '.join(lacking)}")
    return Result("ok*" if remarks else "ok", "; ".join(remarks))


def check(machine: host.Machine, gpu: str, device_name: str, sample: pathlib.Path) -> Result:
    on_stand_in, sources = programs_of(sample, device_name)
    if on_stand_in.mark != "ok":
        return on_stand_in
    return worst_of([judge_program(source, compiler_output(machine, gpu, source)) for source in sources])


def columns() -> List[Column]:
    host.require("aarch64-linux-gnu-g++")
    root = host.sysroot("panfrost", "trixie", "arm64", "mesa-opencl-icd", "mesa-drm-shim")
    machine = host.PROCESSORS["aarch64"].machine(root)
    machine.launcher += ["-E", "LD_PRELOAD=libpanfrost_noop_drm_shim.so"]
    # Without no_variants, Mesa compiles each kernel twice.
    machine.settings.update(RUSTICL_ENABLE="panfrost", RUSTICL_DEBUG="no_variants",
                            OCL_ICD_VENDORS=root / "etc/OpenCL/vendors/rusticl.icd",
                            MIDGARD_MESA_DEBUG="shaderdb", BIFROST_MESA_DEBUG="shaderdb")

    host.build_stand_in(STAND_IN)
    helper = host.run(["make", "-C", "tools/rigs", "arch=aarch64"])
    if helper.status != 0:
        raise RuntimeError(helper.output)
    for gpu, _ in GPUS.values():
        (BUILT_INS / gpu).mkdir(parents=True, exist_ok=True)
        compile_source(machine, gpu, "//\nkernel void nothing() {}\n", BUILT_INS / gpu)
    return [Column(f"panfrost {name}", functools.partial(check, machine, *gpu)) for name, gpu in GPUS.items()]
