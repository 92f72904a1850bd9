"""The compilers of NVIDIA, AMD and Intel, and the cards that they build for."""

import functools
import pathlib
import re
import sys
from typing import List

import cards
import host
from cards import Card, Rejected, Usage, most, output_of
from rigs import Column

# The card that the host sees, and the one that its code is assembled for: PTX suits any later card.
NVIDIA_535 = {"maxwell": (52, 52), "pascal": (61, 61), "volta": (70, 70), "turing": (75, 75),
              "ampere": (86, 86), "ada": (89, 89), "hopper": (90, 90), "blackwell": (89, 120)}
NVIDIA_470 = {"maxwell": (52, 52), "turing": (75, 75), "ampere": (86, 86)}
NVIDIA_LOCAL_KIB = {86: 99, 89: 99, 90: 227, 120: 99}
AMD = {"gcn": "gfx900", "rdna": "gfx1100", "cdna": "gfx90a"}
INTEL = {"xe": ("tgllp", 512), "arc": ("dg2-g10", 1024)}  # and the largest group


def for_sm90a(ptx: str) -> str:
    """As runtime/program/sm90a.cpp does, with a version of PTX that has the instructions."""
    ptx = re.sub(r"\.version \S+", ".version 8.5", ptx).replace(".target sm_90", ".target sm_90a")
    if "setmaxnreg" in ptx:
        ptx = ptx.replace("\n.reqntid", "\n.minnctapersm 1\n.reqntid")
    return ptx.replace("//sm_90a ", "")


def with_nvidia(library: pathlib.Path, ptxas: pathlib.Path, sm: int, chip: int,
                source: pathlib.Path) -> Usage:
    ptx = output_of(sys.executable, "tools/rigs/nvidia_compile.py", library, sm, source)
    suffix = "a" if "//sm_90a " in ptx else ""
    file = source.with_suffix(".ptx")
    file.write_text(for_sm90a(ptx) if suffix else ptx)
    report = host.run([ptxas, "-v", f"-arch=sm_{chip}{suffix}", file, "-o", "/dev/null"])
    usage = Usage(*(most(rf"(\d+) {what}", report.output)
                    for what in ("registers", "bytes spill stores", "bytes smem")))
    # ptxas allows 48 KiB. A driver may allow all that the card has, and where it does not a call falls back.
    errors = re.findall(r"^ptxas.* (?:error|fatal) .*", report.output, re.MULTILINE)
    is_only_large = errors and all("too much shared data" in error for error in errors)
    fits_card = usage.local_bytes <= NVIDIA_LOCAL_KIB.get(chip, 48) << 10
    if report.status != 0 and not (is_only_large and fits_card):
        raise Rejected(report.output)
    return usage


def nvidia(driver: int, package: str, library: str) -> List[Column]:
    compiler = next(host.sysroot(f"nvidia-{driver}", "bookworm", "amd64", package).rglob(library))
    ptxas = host.conda("cuda-12.9", "cuda-nvcc-tools=12.9") / "bin/ptxas"
    return cards.columns({
        f"nvidia-{driver} {name}": (Card("NVIDIA", "cl_khr_fp64 cl_nv_device_attribute_query", 1024, 48, sm),
                                    functools.partial(with_nvidia, compiler, ptxas, sm, chip))
        for name, (sm, chip) in (NVIDIA_535 if driver == 535 else NVIDIA_470).items()})


def nvidia_drivers() -> List[Column]:
    return (nvidia(535, "libnvidia-nvvm4", "libnvidia-nvvm.so.4")
            + nvidia(470, "libnvidia-tesla-470-compiler", "libnvidia-compiler.so.470.*"))


def with_amd(root: pathlib.Path, chip: str, source: pathlib.Path) -> Usage:
    report = output_of(root / "bin/clang", "-cl-std=CL1.2", "-O3", "-target", "amdgcn-amd-amdhsa",
                       f"-mcpu={chip}", f"--rocm-device-lib-path={root}/lib/amdgcn/bitcode",
                       "-D__OPENCL_VERSION__=200",  # as ROCm's driver does
                       "-Rpass-analysis=kernel-resource-usage", "-c", source, "-o", "/dev/null")
    return Usage(*(most(rf" {what}: (\d+)", report)
                   for what in ("VGPRs", r"ScratchSize \S+", r"LDS Size \S+")))


def amd() -> List[Column]:
    root = host.conda("rocm", "rocm-device-libs=6.4.3", "clang=19")
    card = Card("AMD", "cl_khr_fp64 cl_khr_fp16 cl_khr_subgroups", 256, 64)
    return cards.columns({f"amd {name}": (card, functools.partial(with_amd, root, chip))
                          for name, chip in AMD.items()})


def with_intel(root: pathlib.Path, chip: str, source: pathlib.Path) -> Usage:
    libraries = root / "usr/lib/x86_64-linux-gnu"
    output_of(libraries / "ld-linux-x86-64.so.2", "--library-path", libraries,
              next(root.glob("usr/bin/ocloc*")), "compile", "-file", source, "-device", chip,
              "-out_dir", source.parent)
    report = next(source.parent.glob("*.bin")).read_text(errors="replace")
    return Usage(*(most(rf" {what}: +(\d+)", report) for what in ("grf_count", "spill_size", "slm_size")))


def intel() -> List[Column]:
    root = host.sysroot("intel-gpu", "forky", "amd64", "intel-ocloc", "libigdfcl2", "libigc2")
    return cards.columns({f"intel-gpu {name}": (Card("Intel", "cl_khr_fp16 cl_intel_subgroups", group, 64),
                                                functools.partial(with_intel, root, chip))
                          for name, (chip, group) in INTEL.items()})
