"""What the Python tests share: running the samples, and running make in a scratch copy of the SDK."""

import os
import pathlib
import re
import shutil
import subprocess

import pytest

ROOT = pathlib.Path(__file__).resolve().parent.parent
BIN = pathlib.Path(os.environ.get("CLKIT_TEST_BIN", ROOT / "bin/linux/release"))
NO_PROGRAM = re.compile(rb"^KIND *[:?]?= *(library|python)", re.MULTILINE)
SAMPLES = sorted(makefile.parent.name for makefile in ROOT.glob("src/*/Makefile")
                 if b"/common.mk" in makefile.read_bytes() and not NO_PROGRAM.search(makefile.read_bytes()))

# What the make that runs the tests would pass on to the makes that the tests run.
MAKE_VARIABLES = ("MAKEFLAGS", "MFLAGS", "MAKELEVEL", "MAKEOVERRIDES", "only", "dbg", "asan", "verbose")


def run(*command, status=0, env=None, cwd=None, timeout=600):
    """Checks the exit status, and returns stdout and stderr together. status=None takes any failure."""
    environment = {name: value for name, value in os.environ.items() if name not in MAKE_VARIABLES}
    done = subprocess.run([str(word) for word in command], env={**environment, **(env or {})}, cwd=cwd,
                          timeout=timeout, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, text=True, errors="replace")
    if done.returncode == 77 and status == 0:
        pytest.skip(done.stdout.splitlines()[-1])
    as_expected = done.returncode != 0 if status is None else done.returncode == status
    assert as_expected, f"{command} ended with status {done.returncode}:\n{done.stdout}"
    return done.stdout


def sample(name, *options, **settings):
    """Runs a program of bin/, as run() does."""
    if not (BIN / name).exists() and "USES" in (ROOT / "src" / name / "Makefile").read_text():
        pytest.skip(run("make", "-s", "-C", ROOT / "src" / name).strip() or f"{name} has not been built")
    return run(BIN / name, *options, **settings)


def require(tool, package):
    if not shutil.which(tool):
        pytest.skip(f"needs {tool}, from the package {package}")


def signed_tuning(lines):
    """The lines of a tuning file, with the checksum that format version 1 gives them."""
    body = "".join(line + "\n" for line in lines)
    checksum = 0xcbf29ce484222325
    for byte in body.encode():
        checksum = (checksum ^ byte) * 0x100000001b3 % 2**64
    return f"{body}checksum {checksum:016x}\n"


def copy_sdk(destination, samples=("template",)):
    """An SDK with only these samples. It has the library's objects, which need not be compiled again."""
    destination.mkdir(parents=True)
    for part in ROOT.iterdir():
        if part.name not in ("src", "obj", "bin") and not part.name.startswith("."):
            run("cp", "-a", part, destination)
    for name in samples:
        shutil.copytree(ROOT / "src" / name, destination / "src" / name)
    for archive in ROOT.glob("obj/linux/*/libclkit.a"):
        library = [*archive.parent.glob("*.*"), archive.parent / "shared"]
        run("cp", "-a", "--parents", *(part.relative_to(ROOT) for part in library), destination, cwd=ROOT)
    return destination
