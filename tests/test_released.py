"""Programs written against the released commit, and the files that it saved, work with today's library.

`make test-tools` runs a representative part, and `make test-released` all of it.
"""

import configparser
import os
import shutil
import subprocess

import numpy
import pytest

from sdk import ROOT, copy_sdk, require, run, sample, signed_tuning

RELEASE = "f24b093eb3900de31c14eeec521e817f0d5ee4b5"
FIXTURES = ROOT / "tests/released"
WHOLE = "CLKIT_TEST_WHOLE_RELEASE" in os.environ

pytestmark = [] if WHOLE else pytest.mark.xdist_group("released")


def git(*words):
    return subprocess.run(["git", "-C", ROOT, *words], capture_output=True)


def why_unavailable():
    if not shutil.which("git") or not (ROOT / ".git").exists():
        return "the released sources come from git, and this is not a git clone"
    if git("cat-file", "-e", RELEASE).returncode != 0:
        return f"this clone lacks the released commit {RELEASE[:7]}; try `git fetch --unshallow`"


def chosen_samples():
    if not WHOLE or why_unavailable():
        return ["template", "arrayAdd5D", "matrixMul", "programBinaries", "scan", "sobelFilter"]
    return git("ls-tree", "--name-only", f"{RELEASE}:src").stdout.decode().split()


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    """The released commit's files."""
    if why_unavailable():
        pytest.skip(why_unavailable())
    folder = tmp_path_factory.mktemp("release")
    subprocess.run(["tar", "-xC", folder], input=git("archive", RELEASE).stdout, check=True)
    return folder


@pytest.fixture(scope="module")
def sdk(release, tmp_path_factory):
    """Today's SDK with the released samples, and with the released trials as the project saved-rows."""
    root = copy_sdk(tmp_path_factory.mktemp("today") / "sdk", [])
    shutil.copytree(release / "src", root / "src")
    trials = shutil.copytree(release / "tools/clkit/tune", root / "src/saved-rows",
                             ignore=shutil.ignore_patterns("tune.cpp", "search.*"))
    shutil.copy(FIXTURES / "saved_rows.cpp", trials)
    (trials / "Makefile").write_text("CXXFLAGS += -O0\ninclude ../../common.mk\n")
    return root


@pytest.mark.parametrize("name", chosen_samples())
def test_sample(sdk, name, tmp_path):
    built = run("make", f"src/{name}", cwd=sdk)
    if f"Skipping src/{name}" in built:
        pytest.skip(built.splitlines()[-1])
    assert run(sdk / "bin/linux/release" / name, "--quick", cwd=tmp_path).endswith("PASSED\n")


def test_headers_can_be_included(release, tmp_path):
    def is_public(text):
        return "namespace clkit {" in text or "namespace clkit::detail {" not in text

    headers = [*(file for file in release.glob("shared/clkit/**/*.hpp") if is_public(file.read_text())),
               *release.glob("shared/clkit/*.h")]
    names = [header.relative_to(release / "shared") for header in headers]
    (tmp_path / "all.cpp").write_text("".join(f"#include <{name}>\n" for name in names
                                              if name.name != "mesh_parser.hpp"))  # only tinyobjloader's
    run("g++", "-std=c++17", "-fsyntax-only", "-DCL_TARGET_OPENCL_VERSION=120", f"-I{ROOT}/shared",
        tmp_path / "all.cpp")


def test_kernel_headers_serve_the_released_kernels(release, tmp_path):
    names = {header.name for header in release.glob("shared/clkit/cl/*")}
    assert names <= {header.name for header in ROOT.glob("shared/clkit/cl/*")}

    require("clang", "clang")
    algorithms = shutil.copytree(release / "shared/clkit/algo", tmp_path / "shared/clkit/algo")
    shutil.copytree(ROOT / "shared/clkit/cl", tmp_path / "shared/clkit/cl")
    for kernel in [*algorithms.rglob("*.cl"), *(release.glob("src/**/*.cl") if WHOLE else [])]:
        run("sh", ROOT / "tools/lint/check-kernel.sh", kernel, "asm=__asm__", cwd=tmp_path)


def words_of(output):
    """Of each line but the library's notices."""
    return [line.split() for line in output.splitlines() if not line.startswith("clkit:")]


def test_a_users_file_may_share_its_name_with_any_later_kernel(release):
    """replacements.cpp tells those by their interface."""
    released = {file.name for file in release.glob("shared/**/*.cl")}
    later = [file for file in ROOT.glob("shared/clkit/a*/**/*.cl") if file.name not in released]
    assert later and not [file.name for file in later if "// Interface: 1\n" not in file.read_text()]


ROWS = configparser.ConfigParser()
ROWS.read(FIXTURES / "rows.ini")


@pytest.mark.parametrize("target", ROWS.sections() if WHOLE else ["cpu"])
def test_tuning_file_is_used_whole(sdk, target, tmp_path):
    run("make", "saved-rows", cwd=sdk)
    program = sdk / "bin/linux/release/saved-rows"
    owner = [" ".join(words) for words in words_of(run(program))]
    needs = {"ampere": ("H100", "H200", "A100", "RTX 30", "RTX 40"), "hopper": ("H100", "H200")}
    if not any(card in owner[0] for card in needs.get(target, [""])):
        pytest.skip(f"needs an NVIDIA GPU that runs the {target} kernels")

    saved = ROWS[target]
    (tmp_path / "tuning.txt").write_text(
        signed_tuning(["clkit-tuning 1", *owner, *(f"row {table} {row}" for table, row in saved.items())]))
    report = run(program, *saved, env={"CLKIT_TARGET": target, "CLKIT_TUNING": str(tmp_path / "tuning.txt")})
    lines = words_of(report)
    assert sorted(words[0] for words in lines) == sorted(saved), report
    for table, *used in lines:
        assert set(saved[table].split()[1:]) <= set(used), f"the row of {table} was passed over"


def test_weights_predict_what_they_did(tmp_path):
    """The released neuralNet learnt to tell three rings apart, and saved rings.weights."""
    ring, angle = numpy.arange(60) % 3, numpy.arange(60)
    numpy.save(tmp_path / "x.npy", numpy.stack([(1 + ring) * numpy.cos(angle) * 1000 + 5e4,
                                                (1 + ring) * numpy.sin(angle)], 1))
    sample("neuralNet", "--quick", "--input=x.npy", f"--load={FIXTURES}/rings.weights", "--output=y.npy",
           cwd=tmp_path)
    numpy.testing.assert_array_equal(numpy.load(tmp_path / "y.npy"), numpy.array([-1, 7, 2024])[ring])
