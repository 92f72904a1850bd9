"""Cross builds, and what they do on a board. These are slow, so `make test-portable` runs them."""

import re
import shutil
import sys

import pytest

from sdk import ROOT, copy_sdk, require, run

sys.path.append(str(ROOT / "tools/rigs"))
import host  # noqa: E402

MACHINE_NAMES = {"aarch64": "AArch64", "armhf": "ARM", "i386": "Intel 80386"}

# The kernel reports its own layout of a struct, and what it finds in the one that the host gave it.
LAYOUT = r"""
#include <clkit/clkit.hpp>
#include <cstdio>
struct Mixed {
  char a;
  clkit::float3 b;
  int c;
  alignas(8) int64_t d;
  char e;
  clkit::long2 f;
};
int main() {
  const char* source = R"(
    #define AS_SPECIFIED __attribute__((aligned(16)))  // PoCL for armhf would align vectors to 8
    typedef struct { char a; float3 b AS_SPECIFIED; int c; long d; char e; long2 f AS_SPECIFIED; } Mixed;
    kernel void report(global const Mixed* in, global ulong* out, ulong large) {
      out[0] = sizeof(Mixed), out[1] = in[1].b.z, out[2] = in[1].d, out[3] = in[1].f.y, out[4] = large;
    })";
  const clkit::Queue queue(clkit::Device::best());
  const std::vector<Mixed> in = {{}, {1, {2, 3, 4}, 5, 6, 7, {8, 9}}};
  const clkit::Buffer<uint64_t> out(queue.device(), 5);
  const clkit::Kernel report = clkit::Program::from_source(queue.device(), source).kernel("report");
  queue.run(report, clkit::Range{1}, queue.upload(in), out, uint64_t{1} << 40);
  std::printf("%zu, %s\n", sizeof(Mixed), clkit::join(queue.download(out)).c_str());
}
"""


def rig(make, *arguments):
    try:
        return make(*arguments)
    except host.Unavailable as reason:
        pytest.skip(str(reason))


def cross_built(arch, sample):
    require(f"{host.PROCESSORS[arch].triplet}-g++", "`make setup arch=...`")
    run("make", f"arch={arch}", f"src/{sample}", cwd=ROOT, timeout=3600)
    return ROOT / f"bin/linux-{arch}/release/{sample}"


def assert_passes(outcome):
    assert outcome.status == 0 and outcome.output.endswith("PASSED\n"), outcome.output


@pytest.mark.parametrize("arch", host.PROCESSORS)
def test_a_cross_build_asks_for_the_loader_with_no_symbol_versions(arch):
    program = cross_built(arch, "template")
    description = run("readelf", "--file-header", "--dynamic", "--version-info", program)
    assert re.search(f"Machine: +{MACHINE_NAMES[arch]}\n", description)
    assert "[libOpenCL.so.1]" in description and "OPENCL_" not in description


@pytest.mark.parametrize("way", ["registered", "unregistered", "in the loader's place"])
@pytest.mark.parametrize("arch", host.PROCESSORS)
def test_one_cross_built_program_finds_a_mali_however_it_is_installed(arch, way, tmp_path):
    if (arch, way) == ("armhf", "unregistered"):
        pytest.skip("under qemu, a 32-bit loader cannot list a folder of .icd files")
    program = cross_built(arch, "template")
    machine = rig(host.foreign_pocl, arch, tmp_path)
    library = tmp_path / ("libOpenCL.so.1" if way == "in the loader's place" else "libmali.so")
    host.build_stand_in(library, compiler=f"{host.PROCESSORS[arch].triplet}-gcc")
    (tmp_path / "mali.icd").write_text("libmali.so\n")
    chosen = tmp_path / "mali.icd" if way == "registered" else ""
    outcome = machine.run(program, "--quick", OCL_ICD_VENDORS=chosen, OPENCL_VENDOR_PATH=tmp_path / "none")
    assert_passes(outcome)
    assert "Device: Mali-T860 (GPU, " in outcome.output and ", 8 GiB, " in outcome.output


@pytest.mark.parametrize("arch", host.PROCESSORS)
def test_host_types_have_the_devices_layout(arch, tmp_path):
    machine = rig(host.foreign_pocl, arch)
    (tmp_path / "sdk").symlink_to(ROOT)
    project = tmp_path / "layout"
    project.mkdir()
    (project / "Makefile").write_text("include ../sdk/common.mk\n")
    (project / "main.cpp").write_text(LAYOUT)
    run("make", f"arch={arch}", cwd=project, timeout=3600)
    output = machine.run(project / f"bin/linux-{arch}/release/layout").output
    assert output.splitlines()[-1] == f"80, 80, 4, 6, 9, {2 ** 40}"


def test_an_archive_for_an_old_board_runs_there_in_release_and_debug(tmp_path):
    """The old board is Debian 11, whose glibc cannot start what a newer system links by default."""
    machine = rig(host.foreign_pocl, "aarch64")
    board = rig(host.sysroot, "old-board", "bullseye", "arm64", "libstdc++-10-dev", "ocl-icd-libopencl1")
    sdk = copy_sdk(tmp_path / "sdk")
    (sdk / "board").symlink_to(board)
    settings = ["CROSS_COMPILE=aarch64-linux-gnu-", "SYSROOT=board", "static=1"]
    run("make", "dist", *settings, cwd=sdk, timeout=3600)
    run("make", "template", "dbg=1", *settings, cwd=sdk)
    shutil.unpack_archive(*sdk.glob("dist/clkit-*-linux-aarch64.tar.gz"), tmp_path / "unpacked")

    old_board = host.PROCESSORS["aarch64"].machine(board)
    release, = tmp_path.glob("unpacked/clkit-*/bin/linux/release/template")
    for program in release, sdk / "bin/linux-aarch64/debug/template":
        assert "libstdc++" not in run("readelf", "--dynamic", program)
        assert "--quick" in old_board.run(program, "--help").output
        assert_passes(machine.run(program, "--quick"))
