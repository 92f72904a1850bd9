"""clkit doctor names each fault, and the fixes that it gives work."""

import os
import re

import pytest

from drivers import POCL, Drivers, in_private_dev
from sdk import run

GPU = '{"A GPU", GPU, 1}'


@pytest.fixture
def drivers(tmp_path):
    return Drivers(tmp_path / "the drivers")


def doctor(drivers, **settings):
    return drivers.run("clkit", "doctor", **settings)


def faults(report):
    """Each fault's text, with its fix."""
    return re.findall(r"FAULT +(.*)\n +fix: (.*)", report)


def apply(fix):
    run("sh", "-c", fix[fix.index("echo" if "echo" in fix else "sudo"):].replace("sudo ", ""))


def test_a_sound_machine_has_no_fault(drivers):
    drivers.register("pocl", POCL + "\n")
    drivers.register("empty", drivers.fake("libempty.so"))
    report = doctor(drivers)
    assert re.search(r"ok +/.*libOpenCL\.so\.1", report) and f"pocl.icd names {POCL}, which loads" in report
    assert "libempty.so finds no device" in report and report.endswith("Working devices: 1. Faults: 0.\n")


def test_no_driver_is_a_failure_that_says_what_to_install(drivers):
    (fault, fix), = faults(doctor(drivers, status=3))
    assert fault == "no device works" and "pocl-opencl-icd" in fix


@pytest.mark.parametrize("text, cause", [(f"{POCL}\r\n", "CRLF"), (f"\ufeff{POCL}\n", "byte-order mark"),
                                         (f"{POCL} \n", "spaces")])
def test_a_badly_saved_icd_file_is_named_and_its_fix_works(drivers, text, cause):
    drivers.register("pocl", text)
    fault, fix = faults(doctor(drivers, status=3))[0]
    assert "pocl.icd" in fault and cause in fault
    apply(fix)
    assert faults(doctor(drivers)) == []


@pytest.mark.parametrize("text, cause", [
    ("libgone.so", "libgone.so: cannot open shared object file"), ("libm.so.6", "not a driver"),
    (POCL, "listed twice"), ("", "does not start with a library's name"),
    (POCL.encode("utf-16-le").decode(), "in plain text")], ids=range(5))
def test_a_useless_icd_file_is_named_and_hides_no_other(drivers, text, cause):
    drivers.register("pocl", POCL)
    drivers.register("useless", text)
    fault, fix = faults(doctor(drivers))[0]
    assert "useless.icd" in fault and cause in fault and "useless.icd" in fix


def test_an_unregistered_driver_is_tested_and_its_fix_works(drivers):
    drivers.mali()
    report = doctor(drivers)
    (fault, fix), = faults(report)
    assert "libmali.so has no .icd file" in fault and "Mali-T860 (OpenCL 1.2) ran the test kernel" in report
    apply(fix)
    assert faults(doctor(drivers)) == []


def test_an_unregistered_driver_that_lacks_a_library_is_named(drivers):
    drivers.fake("libgbm-lost.so")
    drivers.mali("libmali.so", "-Wl,--no-as-needed", f"-L{drivers.folder}", "-lgbm-lost")
    (drivers.folder / "libgbm-lost.so").unlink()
    fault, _ = faults(doctor(drivers, status=3))[0]
    assert "libmali.so is installed, but does not load: libgbm-lost.so" in fault


@pytest.mark.parametrize("library, flags, phrase", [
    ("libOpenCL.so.1", [], "in the loader's place"),
    ("libmali.so", ["-DWITHOUT_ICD"], "LD_PRELOAD=libmali.so")])
def test_a_driver_that_no_loader_reaches_is_tested(drivers, library, flags, phrase):
    drivers.mali(library, *flags)
    report = doctor(drivers)
    assert phrase in report and report.endswith("Working devices: 1. Faults: 0.\n")


@pytest.mark.parametrize("library", ["libbad.so", "libmali.so"])
@pytest.mark.parametrize("moment, activity", [("on_load", "loading"), ("device_ids", "starting|listing"),
                                              ("create_context", "opening A GPU")])
def test_the_report_outlives_a_crash(drivers, library, moment, activity):
    drivers.fake(library, GPU, crash_in=moment)
    if library == "libbad.so":
        drivers.register("bad", library)
    drivers.register("pocl", POCL)
    report = doctor(drivers)
    assert re.search(f"{library}.* crashed \\(Segmentation fault\\) while ({activity})", report)
    assert "Working devices: 1." in report


def test_a_device_that_cannot_be_opened_does_not_count(drivers):
    drivers.register("gpu", drivers.fake("libgpu.so", GPU))
    fault, _ = faults(doctor(drivers, status=3))[0]
    assert "opening A GPU" in fault and "CL_OUT_OF_HOST_MEMORY" in fault


def test_the_users_choice_of_drivers_is_shown_and_followed(drivers):
    drivers.register("bad", "libgone.so")
    drivers.fake("libmali.so", GPU)
    report = doctor(drivers, env={"OCL_ICD_VENDORS": POCL})
    assert f"OCL_ICD_VENDORS is set to {POCL}" in report and "leaves it out" in report
    assert faults(report) == []


@pytest.mark.parametrize("owner, fix", [
    ("chgrp video /dev/mali0 && chmod 060 /dev/mali0", "sudo usermod -aG video"),
    ("chmod 000 /dev/mali0", 'KERNEL=="mali0"')])
def test_a_node_that_may_not_be_opened_is_named(drivers, owner, fix):
    if os.geteuid() != 0 and "chgrp" in owner:
        pytest.skip("only root can give a file to another group")
    powerless = ["setpriv", "--bounding-set=-dac_override,-dac_read_search", "--inh-caps=-all"]
    report = doctor(drivers, launcher=[*in_private_dev(f"touch /dev/mali0 && {owner}"), *powerless], status=3)
    assert faults(report)[0][0] == "you may not read and write /dev/mali0" and fix in faults(report)[0][1]


def test_a_node_without_its_library_and_a_library_without_its_node(drivers):
    report = doctor(drivers, launcher=in_private_dev("touch /dev/nvidiactl"), status=3)
    assert "/dev/nvidiactl shows a GPU" in report and "libnvidia-opencl.so.1" in report
    drivers.register("mali", drivers.fake("libmali.so"))
    assert "there is no /dev/mali0" in doctor(drivers, status=3)


def render_node(driver):
    folder = "/sys/class/drm/renderD128/device"
    return (f"mkdir /dev/dri && touch /dev/dri/renderD128 && mount -t tmpfs none /sys/class && "
            f"mkdir -p {folder} && ln -s ../drivers/{driver} {folder}/driver")


@pytest.mark.parametrize("machine, advice", [
    (render_node("amdgpu"), "rocm-opencl-icd; .* mesa-opencl-icd && export RUSTICL_ENABLE=radeonsi"),
    (render_node("i915"), "intel-opencl-icd"), ("touch /dev/nvmap", "Jetson"), ("touch /dev/dxg", "WSL")],
    ids=["amd", "intel", "jetson", "wsl"])
def test_each_kind_of_gpu_gets_its_own_advice(drivers, machine, advice):
    assert re.search(advice, faults(doctor(drivers, launcher=in_private_dev(machine), status=3))[0][1])


def test_mesa_without_its_variable(drivers):
    drivers.register("rusticl", drivers.fake("libRusticlOpenCL.so"))
    report = doctor(drivers, launcher=in_private_dev(render_node("panfrost")), status=3)
    assert "Mesa hides a GPU" in report and faults(report)[0][1] == "export RUSTICL_ENABLE=panfrost"
