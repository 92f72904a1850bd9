"""What the runtime's own tests cannot show from inside: its embedded includes, and its data races."""

import concurrent.futures
import os

import pytest

from sdk import ROOT, run

ANSWER = """#include <clkit/clkit.hpp>
#include <cstdio>

int main(int, char** argv) {
  const clkit::Queue queue(clkit::Device::best());
  const clkit::Buffer<int> out(queue.device(), 1);
  const clkit::Program program(queue.device(), "k.cl", {{"CHOSEN", argv[1]}});
  queue.run(program.kernel("answer"), clkit::Range{1}, out);
  std::printf("answer %d", queue.download(out)[0]);
}
"""

RACE = """#include <thread>
int count;
int main() {
  std::thread other([] { ++count; });
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  ++count;
  other.join();
}
"""

FILES = {
    "Makefile": "CPPFLAGS += -I../first -Isecond\ninclude ../sdk/common.mk\n",
    "main.cpp": ANSWER,
    "k.cl": """#include <twin.h>
               #include "twin.h"
               #include "second/twin.h"
               #include CHOSEN
               #define TABLE "table.txt"
               #define FOLDER "choices"
               #if __has_include("sought.txt") && \\
                   !__has_include("lost.h")
               #include TABLE
               #endif
               kernel void answer(global int* out) { *out = near + FAR + next + CHOICE + LISTED; }""",
    "twin.h": "enum { near = 1 };",
    "part.h": "#error this is not the neighbour of the file that includes it",
    "../first/twin.h": '#include "part.h"\n#include_next <twin.h>',
    "../first/part.h": "#define FAR 20",
    "second/twin.h": "#pragma once\nenum { next = 300 };",
    "choices/one.h": "#define CHOICE 4000",
    "sought.txt": "",
    "table.txt": "#define LISTED 50000",
}


def test_embedded_includes_are_found_as_a_compiler_finds_them(tmp_path):
    (tmp_path / "sdk").symlink_to(ROOT)
    project = tmp_path / "project"
    for name, text in FILES.items():
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).write_text(text)
    program = project / "bin/linux/release/project"

    run("make", cwd=project)
    assert "answer 54321" in run(program, '"choices/one.h"', cwd="/")
    assert "EMBED" not in run("make", cwd=project)
    (tmp_path / "first/two.h").write_text("#define CHOICE 6000")
    run("make", cwd=project)
    assert "answer 56321" in run(program, "<two.h>", cwd="/")


def test_threadsanitizer_finds_no_race_in_the_runtime(tmp_path):
    """Only the runtime and its tests are instrumented. The ordinary library gives the rest."""
    compiler = [os.environ.get("CXX", "g++"), "-std=c++17", "-pthread", "-fsanitize=thread", "-g1", "-w",
                "-DCL_TARGET_OPENCL_VERSION=120", "-D_FILE_OFFSET_BITS=64", "-Ishared", "-Itests"]
    # A driver's own locks are invisible, so what happens inside one cannot be judged.
    settings = {"TSAN_OPTIONS": "halt_on_error=1 ignore_noninstrumented_modules=1"}
    (tmp_path / "race.cpp").write_text(RACE)
    try:
        run(*compiler, tmp_path / "race.cpp", "-o", tmp_path / "race")
        assert "data race" in run(tmp_path / "race", env=settings, status=None)
    except AssertionError:
        pytest.skip("ThreadSanitizer does not find a plain race with this compiler and kernel")

    # A folder's files are compiled as one, since the standard headers take most of the time.
    rooms = [sorted(set(room.glob("*.cpp")) - {room / "loader_hooks.cpp"})  # which needs the linker's --wrap
             for room in (ROOT / "shared/clkit/runtime").iterdir() if room.is_dir()]
    tests = [ROOT / f"tests/runtime/{name}.cpp"
             for name in ["fixtures", "launches", "processes", "slices", "trace"]]

    def compile_as_one(files):
        source = tmp_path / f"{files[0].stem}.cpp"
        source.write_text("".join(f'#include "{file}"\n' for file in files))
        run(*compiler, "-c", source, "-o", source.with_suffix(".o"), cwd=ROOT)
        return source.with_suffix(".o")

    with concurrent.futures.ThreadPoolExecutor(2) as pool:
        objects = list(pool.map(compile_as_one, [tests, *rooms]))
    library = ROOT / run("make", "-s", "-f", "shared/mk/library.mk", "print-library", cwd=ROOT).strip()
    kernels = ROOT.glob("tests/runtime/kernels/*.cl")
    run("sh", ROOT / "shared/mk/embed.sh", tmp_path / "kernels.o", *kernels, cwd=ROOT / "tests/runtime")
    run(*compiler, *objects, tmp_path / "kernels.o", library, "-lgtest_main", "-lgtest",
        "-l:libOpenCL.so.1", "-ldl", "-o", tmp_path / "tests")

    output = run(tmp_path / "tests", "--gtest_filter=-Arguments.*:*ThirtyOne*:*Forked*", env=settings)
    assert "Threads.ManyLaunchOneKernel" in output
