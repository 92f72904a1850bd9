"""Projects written for NVIDIA's OpenCL SDK 4.2 build and run unchanged. Ours are in legacy_projects/."""

import os
import pathlib
import platform
import re
import shutil

import pytest

from sdk import ROOT, copy_sdk, require, run

PROJECTS = ROOT / "tests/legacy_projects"
OLD_RULES = "include ../../common/common_opencl.mk\n"
DASHES = "-" * 59 + "\n"

pytestmark = pytest.mark.xdist_group("legacy")


def add_project(sdk: pathlib.Path, folder: str, files: dict[str, str]) -> pathlib.Path:
    project = sdk / "src" / folder
    project.mkdir(parents=True)
    for name, text in files.items():
        (project / name).write_text(text)
    return project


@pytest.fixture(scope="module")
def sdk(tmp_path_factory: pytest.TempPathFactory) -> pathlib.Path:
    """An SDK with the three projects, built. One is as Windows saves it, with blanks at the ends of lines."""
    root = copy_sdk(tmp_path_factory.mktemp("legacy") / "sdk", samples=())
    shutil.rmtree(root / "tools/clkit")
    shutil.copytree(PROJECTS, root / "src")
    for file in (root / "src/oclSaxpy").rglob("*.*"):
        file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    makefile = root / "src/oclSaxpy/Makefile"
    makefile.write_bytes(makefile.read_bytes().replace(b"\n", b" \t\r\n"))

    output = run("make", cwd=root)
    assert output.endswith("Finished building all\n")
    assert "lab3.cpp:21:" in output and "warning: ordered comparison" in output and "C++98" in output
    return root


@pytest.fixture
def binaries(sdk: pathlib.Path) -> pathlib.Path:
    return sdk / "bin/linux/release"


def test_runs_from_any_folder_on_whatever_device_there_is(binaries, tmp_path):
    output = run(binaries / "oclSaxpy", "--n=777", cwd=tmp_path)
    assert output.startswith("[oclSaxpy] starting...\n\n")
    assert "[oclSaxpy] test results...\nPASSED\n\n" in output
    assert output.count("asks for a GPU") == ("CL_DEVICE_TYPE_GPU" not in output)
    assert "  CL_DEVICE_MAX_COMPUTE_UNITS:\t" in (tmp_path / "oclSaxpy.txt").read_text()
    assert (tmp_path / "SdkMasterLog.csv").read_text() == "oclSaxpy, Size = 777 elements, Workgroup = 64\n"
    assert "&&&& PASSED oclSaxpy --qatest" in run("./oclSaxpy", "--qatest", cwd=binaries)


def test_failed_build_shows_its_log_and_exits_with_its_code(binaries, tmp_path):
    output = run(binaries / "oclSaxpy", "--preamble=no_such_type x;", cwd=tmp_path, status=256 - 11)
    assert "no_such_type" in output.split(DASHES + "\nBuild Log:\n")[1]
    assert "!!! Error # -11 (CL_BUILD_PROGRAM_FAILURE) at line" in output


def test_missing_or_misnamed_device_is_an_error(binaries, tmp_path):
    output = run(binaries / "oclSaxpy", env={"CLKIT_DEVICE": "abacus"}, cwd=tmp_path, status=2)
    assert "no device matches" in output
    output = run(binaries / "oclSaxpy", env={"OCL_ICD_VENDORS": str(tmp_path), "OCL_ICD_FILENAMES": ""},
                 cwd=tmp_path, status=None)
    assert "Error # -2000" in output and "pocl" in output


def test_sloppy_project_of_2009_runs(binaries, tmp_path):
    output = run(binaries / "lab3", cwd=tmp_path)
    assert output.endswith(f" DeltaT (s) = \t0.250000\tsum {sum(range(1, 33))}\nown threads 7\n")


def test_sanitize_finds_a_lock_step_kernel(sdk):
    require("oclgrind", "oclgrind")
    run("make", "sanitize", cwd=sdk / "src/coursework")
    output = run("make", "sanitize", "args=--lock-step", cwd=sdk / "src/coursework", status=None)
    assert "race" in output and "input.cl" not in output
    assert re.search(r"^sum.cl:12:\d+: (error|note): .*\n +12 \| +if \(i < half_size\)", output, re.MULTILINE)


def test_the_recipe_for_arms_mali_sdk(sdk):
    """The project is ours, with that SDK's layout and habits."""
    shutil.copytree(ROOT / "tests/mali_sdk/samples/sgemm", sdk / "src/sgemm")
    assert "needs the two-line Makefile" in run("make", "library", cwd=sdk)
    recipe = re.search(r"```sh\n(.*?)```", (ROOT / "docs/migrating.md").read_text(), re.DOTALL)[1]
    output = run("sh", "-ec", recipe, cwd=sdk, env={"MALI_SDK": str(ROOT / "tests/mali_sdk")})
    assert output.endswith("\n19 22 43 50\n")
    if shutil.which("oclgrind"):
        output = run("make", "sanitize", "args=too-many", cwd=sdk / "src/sgemm", status=None)
        assert re.search(r"^assets/sgemm.cl:4:\d+: error: Invalid read", output, re.MULTILINE)
    shutil.rmtree(sdk / "src/sgemm")


@pytest.mark.parametrize("arguments", [
    "small", "compare",
    "options --n=1 stray -n=-3 --bare --junk=4x --empty= --huge=99999999999 --spaced 5 --text=a=b,c"])
def test_helpers_keep_their_rules(binaries, tmp_path, arguments):
    run(binaries / "helpers", *arguments.split(), cwd=tmp_path)


def test_log_modes(binaries, tmp_path):
    (tmp_path / "first.txt").write_text("from an earlier run")
    (tmp_path / "SdkMasterLog.csv").write_text("x" * 50001)
    first, error = "  2.2|7  |8|  9|(null)|%\n", "\n !!! Error # -5 at here\n" + DASHES
    assert run(binaries / "helpers", "log", cwd=tmp_path) == first + "console\n" + error
    assert (tmp_path / "first.txt").read_text() == first + "master\n" + error
    assert (tmp_path / "second.txt").read_text() == "one\n" + DASHES + "two\n"
    assert (tmp_path / "SdkMasterLog.csv").read_text() == "master\nhere\n"


@pytest.mark.parametrize("got, status, ending", [(-1, 255, ""), (0, 241, ""), (1, 9, "helpers ")])
def test_failed_checks(binaries, tmp_path, got, status, ending):
    output = run(binaries / "helpers", "check", got, cwd=tmp_path, status=status)
    assert output.startswith("\n !!! Error # 4 at line ")
    assert " , in file helpers.cpp !!!\n\ncleanup 1\n\n !!! Error # -30 (CL_INVALID_VALUE) at line " in output
    assert "cleanup -30\n" in output and output.endswith(ending + "Exiting...\n" + DASHES)


def test_first_and_last_lines(binaries):
    countdown = "> exiting in 3 seconds: 3...2...1...done!\n"
    assert run(binaries / "helpers", "qa", 0, status=1) == (
        f"[helpers] starting...\n\n&&&& WAIVED helpers qa 0\n{countdown}"
        f"[helpers] test results...\nFAILED\n\n{countdown}")
    line = "helpers qa 2 QATest ---NoPrompt\n"
    assert run(binaries / "helpers", *line.split()[1:]) == (
        f"&&&& RUNNING {line}\n&&&& WAIVED {line}&&&& WAIVED {line}\n")
    assert run(binaries / "helpers", "qa", 1, "-prompt").endswith("PASSED\n\nPress <Enter> to exit...\n")


@pytest.mark.parametrize("kind, given, written", [
    ("ppm", b"P6 # a comment\n2 # another\n1 255\n\n\r #ab", b"P6\n2\n1\n255\n\n\r #ab"),
    ("pgm", b"P5\r\n3 1\r\n255\r\nabc", b"P5\n3\n1\n255\nabc"),
    ("values", b"# 0.1\n1.5 -2\n3", b"# 0.5\n1.5 -2 3 \n"),
    ("values", b"\xef\xbb\xbf16777215\t1e2\r\n\r\n", b"# 0.5\n16777215 100 \n")])
def test_files_are_read_and_written(binaries, tmp_path, kind, given, written):
    (tmp_path / "in").write_bytes(given)
    run(binaries / "helpers", "copy", kind, "in", "out", cwd=tmp_path)
    assert (tmp_path / "out").read_bytes() == written


@pytest.mark.parametrize("kind, given, cause", [
    ("ppm", b"P6 2 1 255\nabc", "cut short"), ("ppm", b"P6 2000000000 2000000000 255\n", "cut short"),
    ("ppm", b"P5 1 1 255\na", "P6"), ("pgm", b"P5 -1 1 255\na", "damaged"),
    ("pgm", b"P5 1 1 65535\naa", "8 bits"), ("values", b"1 2,5 3", "value 3")])
def test_damaged_files_are_refused(binaries, tmp_path, kind, given, cause):
    (tmp_path / "in").write_bytes(given)
    assert cause in run(binaries / "helpers", "copy", kind, "in", "out", cwd=tmp_path, status=2)


def test_search_for_files(sdk, binaries, tmp_path):
    def find(name: object) -> str:
        return run(binaries / "helpers", "find", name, cwd=tmp_path / "a").strip()

    for path in ("a/data/one", "a/src/one", "inc/two"):
        (tmp_path / path).parent.mkdir(parents=True)
        (tmp_path / path).touch()
    assert find("one") == "./data/one" and find("two") == "../inc/two"
    assert find("three") == find("data") == "null"
    assert find("helpers.cpp") == str(sdk / "src/helpers/helpers.cpp")
    assert find(tmp_path / "inc/two") == str(tmp_path / "inc/two")


def test_rebuilds_only_what_changed_and_cleans_only_its_own(sdk, binaries):
    project = sdk / "src/oclSaxpy"
    assert run("make", cwd=project) == ""
    run("make", "-q", cwd=project)
    header = project / "inc/gold.h"
    header.write_text(header.read_text() + "// restored from a backup\n")
    os.utime(header, (1e9, 1e9))
    output = run("make", "verbose=1", cwd=project)
    assert "-O3 -fno-strict-aliasing" in output and "gold.c" in output and "-lpthread" in output

    for name in ("notes.txt~", "keep#1.txt"):
        (project / name).touch()
    run("make", "clean", cwd=project)
    assert not (binaries / "oclSaxpy").exists() and (binaries / "lab3").exists()
    assert not (project / "notes.txt~").exists() and (project / "keep#1.txt").exists()
    run("make", cwd=project)
    assert run("make", "runall", cwd=sdk).count("PASSED") == 1


def test_switches(sdk):
    def commands(*switches: str) -> list[str]:
        output = run("make", "-n", "-B", "MAKE=:", "verbose=1", *switches, cwd=sdk / "src/helpers")
        return " ".join(line for line in output.splitlines() if "helpers" in line).split()

    debug, narrow, both = commands("dbg=1"), commands("i386=1"), commands("i386=1", "x86_64=1")
    assert "../../bin/linux/debug/helpers" in debug and "-g" in debug and "-O3" not in debug
    assert "../../bin/linux/release/helpers" in narrow and "-m32" in narrow and "-m32" not in both
    assert {"-DUNIX", "-DOWN"} <= set(commands("CXXFLAGS=-DOWN"))
    assert {"-lGL", "-lGLEW", "-lglut"} <= set(commands("USEGLLIB=1", "USEGLUT=1"))


def test_first_cpp_bindings(sdk, binaries):
    if not pathlib.Path("/usr/include/CL/opencl.hpp").exists():
        pytest.skip("needs the package opencl-clhpp-headers")
    project = add_project(sdk, "bindings", {
        "Makefile": "CCFILES := a.cpp\n" + OLD_RULES + "CXXFLAGS += -O0\n",
        "a.cpp": """#define __CL_ENABLE_EXCEPTIONS
                    #include <CL/cl.hpp>
                    int main() try {
                      cl::Program::Sources sources(1, std::make_pair("nonsense", 8));
                      cl::Program(cl::Context(CL_DEVICE_TYPE_GPU), sources).build();
                    } catch (cl::Error& error) { return -error.err(); }"""})
    run("make", cwd=project)
    run(binaries / "bindings", status=11)
    shutil.rmtree(project)


def test_own_copies_of_helpers_and_own_objects_are_linked(sdk, binaries):
    project = add_project(sdk, "copies", {
        "Makefile": "CCFILES := a.cpp\nOBJS := own.o\nCOMMONFLAGS := -DROUNDED=42\nC_DEPS := notes\n"
                    + OLD_RULES + "own.o: own.c\n\t$(VERBOSE)$(CC) $(CFLAGS) -c $< -o $@\n",
        "notes": "",
        "own.c": """unsigned long shrRoundUp(int group, int total) { return ROUNDED; }
                    char* shrFindFilePath(const char* name, const char* program) { return "notes"; }""",
        "a.cpp": """#include <oclUtils.h>
                    int main() {
                      return oclLoadProgSource(shrFindFilePath("", 0), "", 0) ? 1 : shrRoundUp(4, 5);
                    }"""})
    run("make", cwd=project)
    run(binaries / "copies", status=42)
    (project / "notes").touch()
    assert "a.cpp" in run("make", cwd=project)
    shutil.rmtree(project)


def test_real_errors_stay_errors(sdk):
    project = add_project(sdk, "broken", {"Makefile": "CCFILES := a.cpp\n" + OLD_RULES,
                                          "a.cpp": "int main(int, char** v) { return v > 0 ? missing : 0; }"})
    assert "missing" in run("make", cwd=project, status=None)
    shutil.rmtree(project)


def test_libraries_nested_folders_and_rules_of_their_own(sdk, binaries):
    main = '#include <oclUtils.h>\nint answer();\nint main() { shrLogEx(LOGCONSOLE, 0, "%d", answer()); }\n'
    answer = "int answer() { return 42; }\n"
    arch = platform.machine().replace("i686", "i386")
    projects = [
        add_project(sdk, "zlibrary", {"Makefile": "STATIC_LIB := libanswer.a\nCCFILES := a.cpp\n" + OLD_RULES,
                                      "a.cpp": answer}),
        add_project(sdk, "course/week1", {
            "Makefile": "EXECUTABLE := nested\nCCFILES := a.cpp\nROOTOBJDIR := objects\nBINDIR := here\n"
                        + OLD_RULES.replace("../", "../../", 1) + "LIB += -lanswer_$(LIB_ARCH)$(LIBSUFFIX)\n",
            "a.cpp": main}),
        add_project(sdk, "own", {
            "Makefile": f"own: a.cpp\n\tg++ -I../../common/inc $< -o $@ -L../../common/lib -loclUtil_{arch} "
                        f"-lshrutil_{arch} -lOpenCL -pthread -ldl\n",
            "a.cpp": main + answer})]
    assert "Skipping" not in run("make", cwd=sdk)
    assert run(projects[1] / "here/release/nested") == run(projects[2] / "own") == "42"
    assert (projects[1] / "objects/release/a.cpp.o").exists()
    run("make", "clean", cwd=projects[1])
    assert list(projects[1].glob("*/release/*")) == []
    for project in projects:
        shutil.rmtree(project)
