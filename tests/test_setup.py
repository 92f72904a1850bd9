"""make setup, against stand-ins for apt and sudo that install nothing."""

import os
import shutil

import pytest

from drivers import in_private_dev
from sdk import ROOT, copy_sdk, run

# Installing the package P makes the command P appear, or runs the script P.install.
APT_GET = """
echo "$DEBIAN_FRONTEND apt-get $*" >>"$here/log"
case $* in
*--simulate*) cat "$here/$(eval echo \\${$#}).simulated" 2>/dev/null; exit 0 ;;
*update) exit 0 ;;
*conflicting*) exit 100 ;;
esac
for word; do
  case $word in -* | install) continue ;; esac
  if [ -f "$here/$word.install" ]; then sh "$here/$word.install"; else ln -s /bin/true "$here/$word"; fi
done
"""

# Stands for the sample with which setup tries the devices. Each file named `works...` is one that works.
PROBE = """
#include <stdio.h>
#include <unistd.h>
int main(int argc, char** argv) {
  (void)argv;
  puts("the sample ran");
  return access(argc > 2 ? "works-gpu" : "works", F_OK) != 0;
}
"""


class Machine:
    """An SDK, and a PATH that holds only the basic commands and the stand-ins."""

    def __init__(self, root, folder):
        self.root, self.folder = root, folder
        folder.mkdir()
        for tool in ("sh env make nproc cksum awk sed grep sort find mkdir mv rm cat tr ln uname realpath "
                     "cut xargs echo printf cc as ld ar g++ dpkg-query").split():
            if shutil.which(tool, path=os.defpath):
                (folder / tool).symlink_to(shutil.which(tool, path=os.defpath))
        self.script("apt-get", APT_GET)
        self.script("apt-cache", '[ "$2" != unknown ]')
        self.script("sudo", 'echo sudo >>"$here/log"; exec "$@"')
        self.script("id", "echo 0")
        (folder / "log").touch()
        (root / "works").touch()
        self.needs()

    def script(self, name, text):
        (self.folder / name).write_text(f"#!/bin/sh\nhere='{self.folder}'\n{text}\n")
        (self.folder / name).chmod(0o755)

    def needs(self, *rows):
        (self.root / "tools/setup/packages.txt").write_text("".join(f"{row}\n" for row in rows))

    def make(self, *words, launcher=(), **settings):
        return run(*launcher, "env", f"PATH={self.folder}", "make", *words, cwd=self.root, **settings)

    def log(self):
        return (self.folder / "log").read_text().splitlines()

    def installed(self):
        lines = [line for line in self.log() if " install " in line and "--simulate" not in line]
        return [word for line in lines for word in line.split(" install ")[1].split()]


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = copy_sdk(tmp_path_factory.mktemp("setup") / "sdk", [])
    for file in list(root.rglob("packages.txt")):
        file.unlink()
    for file in root.glob("tools/*/commands.mk"):
        if file.parent.name != "setup":  # or `make test` would build the browser, and more
            file.unlink()
    (root / "src/template").mkdir(parents=True)
    (root / "src/template/Makefile").write_text("include ../../common.mk\n")
    (root / "src/template/main.cpp").write_text(PROBE)
    (root / "tests/commands.mk").write_text("commands += test\ntest:\n\t@echo found $(found)\n"
                                            "found := $(notdir $(shell command -v tester))\n")
    return root


@pytest.fixture
def machine(root, tmp_path):
    return Machine(root, tmp_path / "path")


def test_runs_no_apt_when_nothing_is_missing(machine):
    machine.needs("build g++ compiler", "build opencl-c-headers header CL/cl.h", "build libopencl loader")
    machine.make("setup")
    assert machine.log() == []


def test_installs_only_what_is_missing_without_questions_and_says_so(machine):
    machine.needs("build present command sed", "build basic command basic", "samples extra command extra",
                  "test tester command tester")
    output = machine.make("setup")
    assert machine.installed() == ["basic", "extra"]
    assert machine.log()[-1].startswith("noninteractive apt-get") and " -y " in machine.log()[-1]
    assert "+ apt-get -qq update" in output and "install basic extra" in output
    assert "sudo" not in machine.log()


def test_the_demo_gets_only_a_compiler_and_runs_in_the_same_command(machine):
    shutil.copy(ROOT / "tools/setup/packages.txt", machine.root / "tools/setup")
    (machine.folder / "g++").rename(machine.folder / "hidden")
    machine.script("g++.install", 'mv "$here/hidden" "$here/g++"')
    assert "the sample ran" in machine.make("-j8", "setup", "demo", "tour=template")
    assert machine.installed() == ["g++"]


def test_the_next_goal_sees_the_new_packages(machine):
    machine.needs("test,lint tester command tester", "lint linter command linter")
    assert "found tester" in machine.make("-j8", "setup", "test")
    assert machine.installed() == ["tester"]


def test_a_cross_build_gets_its_compiler(machine):
    shutil.copy(ROOT / "tools/setup/packages.txt", machine.root / "tools/setup")
    machine.script("g++-arm-linux-gnueabihf.install", 'ln -s /bin/true "$here/arm-linux-gnueabihf-g++"')
    machine.make("setup", "arch=armhf")
    assert [name for name in machine.installed() if "g++" in name] == ["g++-arm-linux-gnueabihf"]


def test_uses_sudo_unless_root(machine):
    machine.needs("build basic command basic")
    machine.script("id", "echo 1000")
    assert "+ sudo apt-get" in machine.make("setup")
    assert machine.log().count("sudo") == 2


@pytest.mark.parametrize("lacking", ["apt-get", "sudo"])
@pytest.mark.parametrize("need, status", [("samples", 0), ("build", 2)])
def test_lists_the_packages_where_it_cannot_install_them(machine, lacking, need, status):
    machine.needs(f"{need} one command one", f"{need} two command two")
    machine.script("id", "echo 1000")
    (machine.folder / lacking).unlink()
    assert "one two" in machine.make("setup", status=status)
    assert machine.log() == []


def test_a_package_that_cannot_be_had_keeps_out_no_other(machine):
    machine.needs(*(f"samples {name} command {name}" for name in ("conflicting", "unknown", "wanted")))
    assert "Not installing unknown" in machine.make("setup")
    assert (machine.folder / "wanted").exists()


def test_never_replaces_a_vendors_loader(machine):
    machine.needs("samples greedy command greedy", "samples modest command modest")
    machine.script("ldconfig", r"printf '\tlibOpenCL.so.1 (libc6) => /usr/lib/mali/libOpenCL.so.1\n'")
    (machine.folder / "greedy.simulated").write_text("Inst ocl-icd-libopencl1 (2.3.1-1 Debian:12 [arm64])\n")
    assert "Not installing greedy: it would replace" in machine.make("setup")
    assert machine.installed() == ["modest"]


def test_adds_pocl_only_where_no_device_works(machine, tmp_path):
    machine.script("pocl-opencl-icd.install", f"ln -s /dev/null '{machine.root}/works'")
    no_drivers = {"OPENCL_VENDOR_PATH": str(tmp_path)}
    machine.make("setup", env=no_drivers)
    assert machine.installed() == []
    (machine.root / "works").unlink()
    machine.make("setup", env=no_drivers)
    assert machine.installed() == ["pocl-opencl-icd"]


def test_warns_of_a_gpu_that_opencl_cannot_use(machine):
    launcher = in_private_dev("touch /dev/mali0")
    assert "warning: /dev/mali0 shows a GPU driver" in machine.make("setup", launcher=launcher)
    (machine.root / "works-gpu").touch()
    assert "warning" not in machine.make("setup", launcher=launcher)
    (machine.root / "works-gpu").unlink()


def test_finds_the_python_that_has_the_modules(machine, tmp_path):
    (tmp_path / "second").mkdir()
    machine.script("../second/python3", "exit 0")
    machine.script("python3", "exit 1")
    path = {"PATH": f"{machine.folder}:{tmp_path}/second"}
    assert run("sh", ROOT / "tests/find-python.sh", "numpy", env=path) == f"{tmp_path}/second/python3\n"


def test_another_blas_does_not_stand_for_openblas(machine, tmp_path):
    machine.needs(*(ROOT / "bench/packages.txt").read_text().splitlines())
    machine.script("compiler", f'exec g++ -nostdinc -I"{tmp_path}" "$@"')
    (tmp_path / "cblas.h").touch()
    run("env", f"PATH={machine.folder}", "sh", "tools/setup/setup.sh", "bin/linux/release", "", "bench",
        cwd=machine.root, env={"CXX": "compiler", "MAKE": "make CXX=g++"})
    assert "libopenblas-dev" in machine.installed()


def test_the_packages_for_opengl_come_once_an_old_project_needs_them(machine):
    machine.needs("legacy,opengl glew command glew")
    machine.make("setup")
    assert machine.installed() == []
    project = machine.root / "src/oclSimpleGL"
    project.mkdir()
    (project / "Makefile").write_text("USEGLLIB := 1\ninclude ../../common/common_opencl.mk\n")
    try:
        machine.make("setup")
    finally:
        shutil.rmtree(project)
    assert machine.installed() == ["glew"]
