"""Running programs, and the private folders that hold each rig's drivers."""

import dataclasses
import os
import pathlib
import resource
import shutil
import signal
import subprocess
from typing import Dict, List, Optional, Sequence

ROOT = pathlib.Path(__file__).resolve().parents[2]
CACHE = pathlib.Path(os.environ.get("XDG_CACHE_HOME") or pathlib.Path.home() / ".cache") / "clkit/rigs"

# Settings of the make that runs us, or of the user, which would change what a rig tests.
UNWANTED = ("MAKEFLAGS", "MFLAGS", "MAKELEVEL", "dbg", "asan", "CLKIT_DEVICE", "CLKIT_TARGET",
            "OCL_ICD_VENDORS")

Environment = Dict[str, object]

resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # qemu would leave core files lying about


class Unavailable(Exception):
    """A rig cannot be set up on this machine."""


@dataclasses.dataclass
class Outcome:
    status: int
    output: str


def run(command: Sequence[object], settings: Optional[Environment] = None, seconds: int = 3600) -> Outcome:
    environment = {name: value for name, value in os.environ.items() if name not in UNWANTED}
    environment["CLKIT_FALLBACK"] = "off"  # a row that fails is what a rig is there to find
    environment["XDG_CACHE_HOME"] = str(ROOT / "obj/test-cache")  # with the kernels that the tests compiled
    environment.update({name: str(value) for name, value in (settings or {}).items()})
    try:
        done = subprocess.run([str(word) for word in command], env=environment, cwd=ROOT,
                              timeout=seconds, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, text=True, errors="replace")
    except subprocess.TimeoutExpired:
        return Outcome(-signal.SIGKILL, f"It had not ended after {seconds} s.")
    return Outcome(done.returncode, done.stdout)


def require(tool: str) -> None:
    if not shutil.which(tool):
        raise Unavailable(f"it needs {tool}")


def fetch(folder: pathlib.Path, command: Sequence[object]) -> pathlib.Path:
    """Runs the command that fills the folder, unless an earlier run has."""
    if not folder.exists():
        print(f"Fetching {folder}", flush=True)
        outcome = run(command)
        if outcome.status != 0:
            shutil.rmtree(folder, ignore_errors=True)
            raise Unavailable(f"its packages could not be fetched: {outcome.output.strip()[-400:]}")
    return folder


def sysroot(name: str, suite: str, architecture: str, *packages: str) -> pathlib.Path:
    require("apt-get")
    return fetch(CACHE / name, ["sh", "tools/rigs/sysroot.sh", CACHE / name, suite, architecture, *packages])


def conda(name: str, *packages: str) -> pathlib.Path:
    folder = CACHE / name
    if not folder.exists():
        require("micromamba")
    return fetch(folder, ["micromamba", "create", "-y", "-p", folder, "-c", "conda-forge", *packages])


@dataclasses.dataclass
class Machine:
    """How to run a program on one rig."""

    settings: Environment
    launcher: List[object] = dataclasses.field(default_factory=list)
    patience_seconds: int = 300

    def run(self, *command: object, **settings: object) -> Outcome:
        return run([*self.launcher, *command], {**self.settings, **settings}, self.patience_seconds)


@dataclasses.dataclass
class Processor:
    debian_name: str
    triplet: str
    library_folder: str
    emulator: List[str]  # empty where an x86-64 host runs the code itself

    def machine(self, root: pathlib.Path, *first_folders: pathlib.Path) -> Machine:
        """Runs programs against the libraries under `root`, and those in `first_folders` before them."""
        folders = [*first_folders, root / "lib" / self.library_folder, root / "usr/lib" / self.library_folder]
        path = ":".join(str(folder) for folder in folders)
        if not self.emulator:
            return Machine({"LIBRARY_PATH": path}, [root / "lib/ld-linux.so.2", "--library-path", path])
        require(self.emulator[0])
        launcher = [*self.emulator, "-L", root, "-E", f"LD_LIBRARY_PATH={path}"]
        return Machine({"LIBRARY_PATH": path}, launcher, patience_seconds=1800)


PROCESSORS = {
    "i386": Processor("i386", "i686-linux-gnu", "i386-linux-gnu", []),
    "aarch64": Processor("arm64", "aarch64-linux-gnu", "aarch64-linux-gnu",
                         ["qemu-aarch64", "-cpu", "cortex-a53"]),
    "armhf": Processor("armhf", "arm-linux-gnueabihf", "arm-linux-gnueabihf",
                       ["qemu-arm", "-cpu", "cortex-a15"]),
}


def foreign_pocl(arch: str, *first_folders: pathlib.Path) -> Machine:
    """PoCL for another processor."""
    processor = PROCESSORS[arch]
    require(f"{processor.triplet}-g++")
    root = sysroot(arch, "bookworm", processor.debian_name, "pocl-opencl-icd", "ocl-icd-libopencl1")

    # PoCL links each kernel with the `ld` on COMPILER_PATH. The host's cross linker needs no emulation.
    linker = root / "host-linker/ld"
    if not linker.exists():
        linker.parent.mkdir(exist_ok=True)
        linker.write_text(f'#!/bin/sh\nroot=$(dirname "$0")/..\nexec {processor.triplet}-ld '
                          f'--sysroot="$root" -L"$root/usr/lib/gcc/{processor.triplet}/12" "$@"\n')
        linker.chmod(0o755)

    machine = processor.machine(root, *first_folders)
    # The file, not its folder: under qemu, a 32-bit loader cannot list one.
    machine.settings.update(OCL_ICD_VENDORS=root / "etc/OpenCL/vendors/pocl.icd", COMPILER_PATH=linker.parent,
                            POCL_CACHE_DIR=CACHE / f"{arch}-kernels")
    return machine


def build_stand_in(library: pathlib.Path, *flags: str, compiler: str = "cc",
                   source: str = "tools/rigs/mali_stand_in.c") -> pathlib.Path:
    library.parent.mkdir(parents=True, exist_ok=True)
    outcome = run([compiler, "-Wall", "-Wextra", "-shared", "-fPIC", *flags, source, "-o", library, "-ldl"])
    if outcome.status != 0:
        raise RuntimeError(outcome.output)
    return library
