"""Which drivers are found, and which device is chosen."""

import re
import shutil

import pytest

from drivers import POCL, Drivers
from sdk import copy_sdk, run

OCLGRIND = "/usr/lib/oclgrind/liboclgrind-rt-icd.so"
WORST_FIRST = ['{"Old GPU", GPU, 99, 0, "OpenCL 1.1"}', '{"Ryzen 7", CPU, 64, 1}', '{"Weak GPU", GPU, 24, 1}',
               '{"Small card", GPU, 10}', '{"RTX 4090", GPU, 128}']

PRINTING = r"""
#include <clkit/clkit.hpp>
int main() {
  const clkit::Device device = clkit::Device::best();
  const char* source = "kernel void greet() { printf(\"hello from %d\\n\", 7); }";
  clkit::Queue(device).run(clkit::Program::from_source(device, source).kernel("greet"), clkit::Range{1});
}
"""


@pytest.fixture
def drivers(tmp_path):
    return Drivers(tmp_path / "drivers")


@pytest.fixture(scope="module")
def many(tmp_path_factory):
    drivers = Drivers(tmp_path_factory.mktemp("many") / "drivers")
    drivers.register("a", drivers.fake("libempty.so"))
    drivers.register("b", drivers.fake("libmany.so", *WORST_FIRST))
    return drivers


def names(listing):
    return re.findall(r"^ +\d+: (.*?) \(", listing, re.MULTILINE)


def chosen(drivers, *words, **settings):
    """A fake device cannot be opened, and the error names it."""
    return re.search(r"cannot open (.*?):", drivers.run("template", *words, status=3, **settings))[1]


def test_devices_are_ranked_and_an_empty_platform_is_skipped(many):
    assert names(many.run("clkit", "devices")) == ["RTX 4090", "Small card", "Weak GPU", "Ryzen 7", "Old GPU"]
    assert chosen(many) == "RTX 4090"


@pytest.mark.parametrize("selector, name", [
    ("2", "Weak GPU"), ("gpu", "RTX 4090"), ("CPU", "Ryzen 7"), ("small", "Small card"),
    (" rtx ", "RTX 4090"), ("4090", "RTX 4090")])
def test_a_device_is_named_by_flag_or_variable_and_the_flag_wins(many, selector, name):
    assert chosen(many, env={"CLKIT_DEVICE": selector}) == name
    assert chosen(many, f"--device={selector}", env={"CLKIT_DEVICE": "1"}) == name


@pytest.mark.parametrize("selector", ["5", "7", "-1", "radeon", "18446744073709551616"])
def test_no_match_is_an_error_with_the_list_and_never_another_device(many, selector):
    for words, variable in ([f"--device={selector}"], ""), ([], selector):
        message = many.run("template", *words, env={"CLKIT_DEVICE": variable}, status=2)
        assert f'no device matches "{selector}"' in message and len(names(message)) == 5
        assert ("CLKIT_DEVICE" in message) == bool(variable)


def test_a_simulator_comes_last_though_it_claims_to_be_a_gpu(drivers):
    if not shutil.which("oclgrind"):
        pytest.skip("needs the package oclgrind")
    drivers.register("a", OCLGRIND)
    drivers.register("b", drivers.fake("libcpu.so", '{"Slow CPU", CPU, 1, 1}'))
    assert names(drivers.run("clkit", "devices")) == ["Slow CPU", "Oclgrind Simulator"]
    assert "no device matches" in drivers.run("template", "--device=gpu", status=2)


def test_a_device_that_does_not_answer_hides_no_other(drivers):
    drivers.register("a", drivers.fake("libtwo.so", '{"", GPU}', '{"Sound GPU", GPU, 1}'))
    listing = drivers.run("clkit", "devices")
    assert names(listing) == ["Sound GPU"] and "passing over a device" in listing


@pytest.mark.parametrize("program", ["template", "plainOpenCL"])
def test_no_platform_or_no_device_says_what_to_install(drivers, program):
    assert "PoCL" in drivers.run(program, status=3)
    drivers.register("a", drivers.fake("libempty.so"))
    assert "PoCL" in drivers.run(program, status=3)


def test_an_unknown_target_is_refused(many):
    assert "portable, gpu, cpu, mali" in many.run("template", env={"CLKIT_TARGET": "vax"}, status=2)


@pytest.mark.parametrize("program", ["template", "plainOpenCL"])
def test_an_unregistered_driver_joins_the_others_and_says_how_to_register(drivers, program, tmp_path):
    drivers.register("cpu", drivers.fake("libcpu.so", '{"A CPU", CPU, 1, 1}'))
    drivers.fake("libnvidia-opencl.so.1", '{"H100", GPU, 132}')
    (tmp_path / "temporary").mkdir()
    listing = drivers.run(program, "--list-devices", env={"TMPDIR": str(tmp_path / "temporary")})
    assert names(listing) == ["H100", "A CPU"]
    assert not list((tmp_path / "temporary").iterdir())

    run("sh", "-c", re.search("To register it: (.*)", listing)[1].replace("sudo ", ""))
    listing = drivers.run(program, "--list-devices")
    assert names(listing) == ["H100", "A CPU"] and "register" not in listing


def test_a_driver_is_listed_once_whatever_its_names(drivers):
    drivers.fake("libmali-g610.so", '{"Mali-G610", GPU, 4, 1}')
    drivers.register("mali", f"{drivers.folder}/libmali-g610.so")
    for name in "libmali.so", "libmali.so.1":
        (drivers.folder / name).symlink_to("libmali-g610.so")
    assert names(drivers.run("plainOpenCL", "--list-devices")) == ["Mali-G610"]
    (drivers.folder / "mali.icd").unlink()
    assert names(drivers.run("plainOpenCL", "--list-devices")) == ["Mali-G610"]


def test_a_users_own_choice_of_drivers_is_respected(drivers):
    drivers.fake("libnvidia-opencl.so.1", '{"H100", GPU, 132}')
    drivers.register("cpu", drivers.fake("libcpu.so", '{"A CPU", CPU, 1, 1}'))
    assert names(drivers.run("clkit", "devices", env={"OCL_ICD_VENDORS": str(drivers.folder)})) == ["A CPU"]


@pytest.mark.parametrize("program", ["template", "plainOpenCL"])
@pytest.mark.parametrize("way", ["registered", "unregistered", "not an ICD", "in the loader's place"])
def test_one_program_finds_a_mali_however_it_is_installed(drivers, way, program):
    drivers.mali("libOpenCL.so.1" if way == "in the loader's place" else "libmali.so",
                 *["-DWITHOUT_ICD"] * (way == "not an ICD"))
    if way == "registered":
        drivers.register("mali", "libmali.so\n")
    output = drivers.run(program, "--quick")
    assert "Device: Mali-T860" in output and output.endswith("PASSED\n")
    assert ("To register it" in output) == (way == "unregistered") and "version" not in output


def test_an_opencl_1_1_driver_runs_the_plain_sample_and_the_rest_say_what_they_need(drivers):
    drivers.mali("libOpenCL.so.1", "-DONLY_OPENCL_1_1")
    at_once = {"LD_BIND_NOW": "1"}  # as Ubuntu links
    assert drivers.run("plainOpenCL", "--quick", env=at_once).endswith("PASSED\n")
    assert "needs one for OpenCL 1.2" in drivers.run("template", "--quick", env=at_once, status=3)
    assert "ran the test kernel" in drivers.run("clkit", "doctor", env=at_once)


def test_a_gpu_that_is_too_old_is_not_passed_over_in_silence(drivers):
    drivers.register("pocl", POCL)
    drivers.register("old", drivers.fake("libold.so", WORST_FIRST[0]))
    output = drivers.run("template", "--quick")
    assert "Old GPU has a driver for OpenCL 1.1" in output and output.endswith("PASSED\n")


@pytest.fixture(scope="module")
def board(tmp_path_factory):
    """An SDK with a ready library, and a project whose kernel prints."""
    root = copy_sdk(tmp_path_factory.mktemp("board") / "sdk")
    (root / "src/template/main.cpp").write_text(PRINTING)
    run("make", "library", cwd=root)
    (root / "lib/linux/release").mkdir(parents=True)
    shutil.copy(root / run("make", "-sf", "shared/mk/library.mk", "print-library", cwd=root).strip(),
                root / "lib/linux/release")
    # A compiler that knows of no libraries but those in LIBRARY_PATH.
    (root / "g++").write_text('#!/bin/sh\nfor word; do case $word in -print-file-name=*)\n'
                              '  ls "$LIBRARY_PATH/${word#*=}"; exit ;; esac; done\nexec g++ "$@"\n')
    (root / "g++").chmod(0o755)
    return root


@pytest.mark.parametrize("library", ["libOpenCL.so.1", "libOpenCL.so", "libmali.so"])
def test_a_build_on_a_board_with_no_loader_links_its_driver_and_kernels_print(drivers, board, library):
    drivers.mali(library, f"-Wl,-soname,{library}")
    run("make", "template", f"CXX={board}/g++", cwd=board, env={"LIBRARY_PATH": str(drivers.folder)})
    program = board / "bin/linux/release/template"
    assert f"{drivers.folder}/{library} " in run("ldd", program, env=drivers.environment)
    assert drivers.run(program) == "hello from 7\n"
