"""A project's copy of one of the library's kernel files replaces it, or is refused if it is outdated."""

import collections
import re

import pytest

from sdk import ROOT, copy_sdk, run

KERNELS = sorted(file for folder in ("algo", "array") for file in ROOT.glob(f"shared/clkit/{folder}/**/*.cl"))
REDUCE = (ROOT / "shared/clkit/algo/reduce/reduce_teams.cl").read_text()
PROGRAM = """
#include <clkit/algorithms.hpp>
#include <cstdio>

int main() try {
  clkit::Queue queue(clkit::Device::best());
  std::printf("%d\\n", clkit::reduce(queue, queue.upload(std::vector<int>{1, 2, 3})));
} catch (const clkit::Error& failure) {
  std::puts(failure.what());
}
"""


def test_no_sample_shadows_a_kernel_of_the_library():
    library = collections.Counter(file.name for file in ROOT.glob("shared/clkit/**/*.cl"))
    assert max(library.values()) == 1
    if (ROOT / ".git").exists():  # a user's own project may shadow one on purpose
        samples = run("git", "-C", ROOT, "ls-files", "src/*.cl").split()
        assert not [path for path in samples if path.split("/")[-1] in library]


def test_each_kernel_names_its_interface():
    assert KERNELS
    assert not [file.name for file in KERNELS if not re.search("\n// Interface: [1-9]", file.read_text())]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = copy_sdk(tmp_path_factory.mktemp("copies") / "sdk") / "src/template"
    (folder / "main.cpp").write_text(PROGRAM)
    return folder


@pytest.mark.xdist_group("copies")
@pytest.mark.parametrize("name, text, expected", [
    ("reduce_teams.cl", REDUCE.replace("] = total;", "] = total + 100;"), "in place of the library's\n106\n"),
    ("reduce_teams.cl", REDUCE.replace("Interface: ", "Interface: 9"), "copy it again from shared/clkit/"),
    ("reduce_nvidia.cl", "// Of the first release.", "reduce_nvidia.cl is a copy of a kernel from another"),
    ("reduce_teams.cl", "// The user's own, which was there before the library's.", "\n6\n")],
    ids=["fits", "outdated", "renamed", "namesake"])
def test_a_projects_copy(project, name, text, expected):
    for kernel in project.glob("*.cl"):
        kernel.unlink()
    (project / name).write_text(text)
    assert expected in "\n" + run("make", "-s", "run", cwd=project)
