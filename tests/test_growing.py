"""docs/growing.md: libraries, modules and tests, and programs on the bare API, in a scratch SDK."""

import json
import pathlib
import re
import shutil
import sys

import pytest

from sdk import ROOT, copy_sdk, require, run
from test_make import INCLUDE, SHOW, Sdk

pytestmark = pytest.mark.xdist_group("growing")

LIBRARY = "KIND := library\n" + INCLUDE

OWN_FILE = r"""
#include <clkit/embedded.h>
const char* NAME(void) { size_t size; return clkit_embedded_file("k.cl", &size); }
"""


@pytest.fixture(scope="module")
def shared_root(tmp_path_factory):
    root = copy_sdk(tmp_path_factory.mktemp("growing") / "my sdk", [])
    shutil.rmtree(root / "tools/clkit")
    run("make", "library", cwd=root)
    return root


@pytest.fixture
def sdk(shared_root):
    for folder in [*shared_root.glob("obj/linux/*/src"), *(shared_root / name for name in ("src", "bin"))]:
        shutil.rmtree(folder, ignore_errors=True)
    (shared_root / "src").mkdir()
    return Sdk(shared_root)


def write(sdk, name, makefile, files):
    for file, text in {"Makefile": makefile, **files}.items():
        sdk.write(f"src/{name}/{file}", text)


def c_library(sdk, name, lines=""):
    """Its function of that name returns its k.cl, which starts with the name."""
    write(sdk, name, lines + LIBRARY, {"a.c": OWN_FILE.replace("NAME", name), "k.cl": name})


def test_the_pages_library_passes_its_test_and_a_race_fails_it(sdk):
    page = (ROOT / "docs/growing.md").read_text()
    for text, file in re.findall(r"```\w+\n((?://|#) (shapes/\S+)\n.*?)```", page, re.DOTALL):
        sdk.write(f"src/{file}", text)
    sdk.write("src/shapes/Makefile", LIBRARY + "CXXFLAGS += -O0\n")
    assert not any("_test" in step for step in sdk.steps("shapes"))
    assert "[  PASSED  ] 1 test." in sdk.make("test", cwd="src/shapes")
    assert "is a library" in sdk.make("run", cwd="src/shapes", status=2)

    sdk.write("src/shapes/kernels.cl", "kernel void square(global float* x, ulong n) {\n"
                                       "  x[0] = get_global_id(0) + 5;\n}\n")
    assert re.search(r"3 of 3 .*wrong(?s:.*)FAILED", sdk.make("test", cwd="src/shapes", status=2))
    if shutil.which("oclgrind"):
        assert re.search(r"kernels\.cl:2:\d+: error: Write-write data race",
                         sdk.make("sanitize-test", cwd="src/shapes", status=2))
    sdk.make("clean", cwd="src/shapes")
    assert list(sdk.root.glob("bin/linux/*/*")) == []


def test_a_programs_tests_reach_what_is_beside_its_main(sdk):
    folder = sdk.project("a", files={"main.cpp": "int answer() { return 42; }\n" + SHOW})
    assert "has no tests" in sdk.make("test", cwd=folder, status=2)
    sdk.write("src/a/a_test.cpp", "int answer();\nint main(int n, char**) { return answer() != 40 + n; }")
    sdk.make("test", "args=one", cwd=folder)
    sdk.make("test", cwd=folder, status=2)
    sdk.make("a")
    assert sdk.output("a") == "0"

    folder = sdk.project("b", INCLUDE + "test:\n\t@echo my own\n")
    assert sdk.make("test", cwd=folder) == "my own\n"


def test_each_project_in_one_program_finds_its_own_kernels_and_their_includes(sdk):
    kernel = '#include "name.h"\nkernel void NAME() {}\n'
    write(sdk, "one", "CXXFLAGS += -O0\n" + LIBRARY, {
        "k.cl": kernel, "name.h": "#define NAME of_one", "lent.cl": "#define LENT lent",
        "one.cpp": '#include <clkit/clkit.hpp>\n'
                   'clkit::Program one(const clkit::Device& device) { return {device, "k.cl"}; }'})
    write(sdk, "app", "LIBRARIES := one\nCXXFLAGS += -O0\n" + INCLUDE, {
        "k.cl": kernel, "name.h": "#include <lent.cl>\n#define NAME CLKIT_JOIN(of_app_, LENT)",
        "main.cc": r"""
        #include <clkit/clkit.hpp>
        #include <cstdio>
        clkit::Program one(const clkit::Device& device);
        int main() try {
          const clkit::Device device = clkit::Device::best();
          const auto named = std::make_unique<clkit::Program>(device, "one/k.cl");
          for (auto& program : {one(device), {device, "k.cl"}, *named})
            std::puts(program.kernel_names()[0].c_str());
          std::make_unique<clkit::Program>(device, "k.cl");
        } catch (const clkit::Error& failure) { std::puts(failure.what()); }"""})
    sdk.make(cwd="src/app")
    *names, refusal = [line for line in sdk.output("app").splitlines() if not line.startswith("clkit:")]
    assert names == ["of_one", "of_app_lent", "of_one"]
    assert 'Write "app/k.cl" or "one/k.cl"' in refusal


def test_libraries_are_built_first_once_each_and_pass_on_what_they_need(sdk):
    c_library(sdk, "base", "CPPFLAGS += -Iinclude\nLDFLAGS += -Lvendor\nLDLIBS += -lvendor\n")
    sdk.write("src/base/include/base.h", "const char *base(void), *left(void), *right(void), *vendor(void);")
    sdk.write("src/base/vendor/v.txt", 'const char* vendor(void) { return "v"; }')
    run("sh", "-ec", "cc -fPIC -c -x c v.txt -o v.o; ar qs libvendor.a v.o", cwd=sdk.root / "src/base/vendor")
    c_library(sdk, "left", "LIBRARIES := base\n")
    c_library(sdk, "right", "LIBRARIES := ../base\n")
    write(sdk, "app", "LIBRARIES := left right\n" + INCLUDE, {"main.c": r"""
        #include <base.h>
        #include <stdio.h>
        int main(void) { printf("%.4s %.4s %.5s %s", base(), left(), right(), vendor()); }"""})
    assert sdk.make("app").count("src/base/a.c") == 1
    assert sdk.output("app") == "base left right v"
    assert sdk.steps("app") == set()
    sdk.make("-q", cwd="src/app")

    sdk.restore("src/base/k.cl", "BASE")
    sdk.make(cwd="src/app")
    assert sdk.output("app") == "BASE left right v"
    run("c++", "-x", "c", "-Isrc/base/include", "src/app/main.c", "-x", "none", sdk.program("libleft.a"),
        sdk.program("libright.a"), "src/base/vendor/libvendor.a", "-l:libOpenCL.so.1", "-ldl", "-pthread",
        "-o", "bin/by-hand", cwd=sdk.root)
    assert run(sdk.root / "bin/by-hand") == "BASE left right v"

    sdk.make("clean", cwd="src/base")
    assert {file.name for file in sdk.root.glob("bin/linux/*/*")} == {
        "app", "libleft.a", "libleft.so", "libright.a", "libright.so"}


def test_shared_objects_keep_their_kernels_and_leave_their_host_alone(sdk):
    for name in "one", "two":
        c_library(sdk, name)
    for name in "one", "app":
        sdk.write(f"src/{name}/bare.c",
                  "#include <CL/cl.h>\nvoid bare(void) { clGetPlatformIDs(0, 0, 0); }")
    write(sdk, "app", INCLUDE + "LDLIBS += -L../../bin/linux/release -lone -ltwo -Wl,-rpath,'$$ORIGIN'\n", {
        "k.cl": "app", "own.c": OWN_FILE.replace("NAME", "app"), "main.c": r"""
        #include <stdio.h>
        const char *one(void), *two(void), *app(void);
        int main(void) { printf("%.3s %.3s %.3s", one(), two(), app()); }"""})
    sdk.make("one", "two")
    sdk.make("app")
    assert sdk.output("app") == "one two app"

    # With all of clkit in it, and none of make's flags.
    run("c++", "-shared", "-Wl,--whole-archive", sdk.program("libtwo.a"), "-Wl,--no-whole-archive",
        "-Wl,--wrap=" + ",--wrap=".join(re.findall(r"__real_(\w+)", run("nm", sdk.program("libtwo.a")))),
        "-l:libOpenCL.so.1", "-o", sdk.program("whole.so"))
    assert not re.search(r" _Zn[wa]| clkit_", run("nm", "-D", "--defined-only", sdk.program("whole.so")))
    output = run(sys.executable, "-c", """if True:
        import ctypes, re
        def caught(): return re.search("SigCgt.*", open("/proc/self/status").read())[0]
        before = caught()
        one, two = (ctypes.CDLL(file, ctypes.RTLD_GLOBAL) for file in ("./libone.so", "./whole.so"))
        one.one.restype = two.two.restype = ctypes.c_char_p
        print(one.one()[:3], two.two()[:3], caught() == before)""", cwd=sdk.program("app").parent)
    assert output == "b'one' b'two' True\n"


def test_a_module_is_imported_under_its_folders_name(sdk):
    c_library(sdk, "one")
    write(sdk, "fresh", "KIND := python\nLIBRARIES := one\n" + INCLUDE, {
        "module.c": r"""
        #include <Python.h>
        #define JOIN(a, b) a##b
        #define INIT(name) JOIN(PyInit_, name)
        const char* one(void);
        static PyModuleDef module = {PyModuleDef_HEAD_INIT, .m_name = "", .m_size = -1};
        PyMODINIT_FUNC INIT(CLKIT_MODULE)(void) {
          module.m_doc = one();
          return PyModule_Create(&module);
        }""",
        "script.py": "import fresh\nprint(fresh.__doc__[:3])"})
    output = sdk.make("run", "args=script.py", f"PYTHON={sys.executable}", cwd="src/fresh")
    if "Skipping" in output:
        pytest.skip(output)
    assert output.endswith("\none\n")
    assert "Skipping src/fresh: there is no absent;" in sdk.make("fresh", "PYTHON=absent")
    assert "Skipping src/fresh: a Python module is built on" in sdk.make("arch=armhf", cwd="src/fresh")


@pytest.mark.parametrize("a, b, message", [
    ("KIND := libary\n", "", 'KIND is "libary"; it may be program, library or python'),
    ("KIND := python\nEXECUTABLE := a-b\n", "", 'cannot import a module named "a-b"'),
    ("LIBRARIES := c\n", "", 'LIBRARIES of a names "c", but there is no such project'),
    ("LIBRARIES := b\n", "", 'LIBRARIES of a names "b", whose Makefile lacks the line KIND := library'),
    ("LIBRARIES := b\n", "KIND := lib\n", 'names "b", whose Makefile fails: src/b/Makefile: KIND is "lib"'),
    ("LIBRARIES := b\n", "KIND := library\nLIBRARIES := c\n", 'LIBRARIES of b names "c", but'),
    ("KIND := library\nLIBRARIES := b\n", "KIND := library\nLIBRARIES := a\n", "in a circle: a -> b -> a"),
])
def test_a_fault_in_the_makefile_gets_one_line(sdk, a, b, message):
    sdk.project("a", a + INCLUDE)
    sdk.project("b", b + INCLUDE)
    [line] = sdk.make(cwd="src/a", status=2).splitlines()
    assert message in line


def test_a_library_is_built_for_a_board(sdk):
    require("aarch64-linux-gnu-g++", "g++-aarch64-linux-gnu")
    sdk.write("lib/linux-aarch64/release/libclkit.a", "!<arch>\n")  # empty, to spare compiling one
    try:
        write(sdk, "one", LIBRARY, {"a.c": "int one(void) { return 0; }", "k.cl": ""})
        write(sdk, "app", "LIBRARIES := one\n" + INCLUDE,
              {"a.c": "int one(void);\nint main(void) { return one(); }"})
        sdk.make("app", "arch=aarch64")
    finally:
        shutil.rmtree(sdk.root / "lib")
    for file in "app", "libone.so", "libone.a":
        headers = run("readelf", "-h", sdk.root / "bin/linux-aarch64/release" / file)
        assert set(re.findall(r"Machine: *(.*)", headers)) == {"AArch64"}


QUEUE = """
#include <CL/cl.h>
int NAME(cl_context context, cl_device_id device) {
  return !clCreateCommandQueue(context, device, 0, NULL) || !CALL;
}
"""


def test_programs_for_any_version_of_opencl_build_without_a_remark(sdk):
    newer = "clCreateCommandQueueWithProperties(context, device, NULL, NULL)"
    version = "#define CL_USE_DEPRECATED_OPENCL_1_2_APIS\n#define CL_TARGET_OPENCL_VERSION "
    files = {"any.c": QUEUE.replace("NAME", "any").replace("CALL", newer),
             "two.cxx": version + "200" + QUEUE.replace("NAME", "two").replace("CALL", newer),
             "one.cc": version + "120" + QUEUE.replace("NAME", "one").replace("CALL", "defined_no_more")
             .replace("int one", "#ifndef CL_VERSION_2_0\nbool defined_no_more = true;\n#endif\nint one"),
             "main.cpp": """#define CL_HPP_TARGET_OPENCL_VERSION 300
                #include <clkit/runtime/opencl.hpp>
                #include <CL/opencl.hpp>
                extern "C" int any(cl_context, cl_device_id);
                int one(cl_context, cl_device_id), two(cl_context, cl_device_id);
                int main() {
                  const cl::Context context(CL_DEVICE_TYPE_ALL);
                  const cl::Device device = context.getInfo<CL_CONTEXT_DEVICES>()[0];
                  return any(context(), device()) + one(context(), device()) + two(context(), device());
                }"""}
    if not pathlib.Path("/usr/include/CL/opencl.hpp").exists():
        pytest.skip("needs the package opencl-clhpp-headers")
    write(sdk, "a", INCLUDE + "CXXFLAGS += -O0\n", files)
    assert [line for line in sdk.make("a").splitlines() if not re.match("  [A-Z]+ ", line)] == []
    sdk.output("a")


@pytest.mark.parametrize("plain_path", [False, True])
def test_a_projects_folder_may_be_a_link(sdk, tmp_path, plain_path):
    home = sdk.root
    if plain_path:
        sdk = Sdk(home.rename(home.with_name("sdk")))
    try:
        c_library(sdk, "one")
        sdk.project("a", "LIBRARIES := one\n" + INCLUDE, {"k.cl": "a"})
        for name in "one", "a":
            folder = sdk.root / "src" / name
            folder.symlink_to(shutil.move(folder, tmp_path / f"my {name}"))
        assert "LINK bin/linux/release/libone.so" in sdk.steps("a")
        assert sdk.output("a", "k.cl") == "0|a"
        assert sdk.steps("a") == set()
        assert (tmp_path / "my a/.clkit").exists() != plain_path
    finally:
        sdk.root.rename(home)


def test_clangd_finds_only_true_errors_in_kernels(sdk):
    require("clangd", "clangd")
    write(sdk, "one", LIBRARY, {"lent.h": "#define LENT 1\n"})
    folder = sdk.project("a", "LIBRARIES := one\n" + INCLUDE, {
        "part.h": "CLKIT_INLINE T twice(global const T* x) { return TWO * x[get_global_id(0)]; }\n",
        "good.cl": '// Example defines: T=float\n#include <clkit/cl/collectives.h>\n#include <lent.h>\n'
                   '#define TWO 2\n#include "part.h"\n'
                   'kernel void f(global T* x) {\n  CLKIT_GROUP_SCRATCH(scratch);\n'
                   '  x[LENT] = clkit_group_sum(twice(x), scratch) + CLKIT_VECTOR_BYTES;\n}\n',
        "bad.cl": "kernel void f(global int* x) { x[0] = missing; }\n"})
    sdk.make("compile_commands.json", cwd=folder)
    assert len(json.loads((folder / "compile_commands.json").read_text())) == 4
    for file in "good.cl", "part.h":
        run("clangd", f"--check={file}", "--check-lines=99", cwd=folder)
    assert "undeclared identifier 'missing'" in run("clangd", "--check=bad.cl", cwd=folder, status=None)
