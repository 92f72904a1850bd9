"""The build system, in a scratch SDK whose path holds a space."""

import os
import re
import shutil
import subprocess

import pytest

from sdk import ROOT, copy_sdk, require, run

INCLUDE = "include ../../common.mk\n"

# Prints VALUE, then each embedded file that its arguments name. It compiles in an instant.
SHOW = r"""
#include <clkit/embedded.h>
#include <stdio.h>
#ifndef VALUE
#define VALUE 0
#endif
int main(int argc, char** argv) {
  printf("%d", VALUE);
  for (int i = 1; i < argc; ++i) {
    size_t size = 0;
    const char* text = clkit_embedded_file(argv[i], &size);
    printf("|%.*s", (int)size, text ? text : "");
  }
  return 0;
}
"""


class Sdk:
    def __init__(self, root):
        self.root = root

    def project(self, name, makefile=INCLUDE, files=None):
        for file, text in {"Makefile": makefile, "main.cpp": SHOW, **(files or {})}.items():
            self.write(f"src/{name}/{file}", text)
        return self.root / "src" / name

    def write(self, file, text):
        (self.root / file).parent.mkdir(parents=True, exist_ok=True)
        (self.root / file).write_bytes(text.encode())

    def restore(self, file, text):
        """Writes a file with a date long past, as cp -p, unzip and rsync -a do."""
        self.write(file, text)
        os.utime(self.root / file, (1e9, 1e9))

    def make(self, *words, cwd=".", **settings):
        return run("make", *words, cwd=self.root / cwd, **settings)

    def steps(self, *words, **settings):
        """What a make did, such as {"CXX src/a/main.cpp", "LINK bin/linux/release/a"}."""
        lines = self.make(*words, **settings).splitlines()
        return {" ".join(line.split()) for line in lines if re.match(r"  (CXX|EMBED|LINK|AR) ", line)}

    def program(self, name, configuration="release"):
        return self.root / "bin/linux" / configuration / name

    def output(self, name, *arguments):
        return run(self.program(name), *arguments)


@pytest.fixture(scope="module")
def shared_root(tmp_path_factory):
    root = copy_sdk(tmp_path_factory.mktemp("make") / "my sdk", ["template"])
    shutil.move(root / "src/template", root.parent / "template")
    shutil.rmtree(root / "tools/clkit")  # or each `make` would compile it
    run("make", "library", "debug-library", cwd=root)
    return root


@pytest.fixture
def sdk(shared_root):
    for folder in [*shared_root.glob("obj/linux/*/src"), *(shared_root / name for name in ("src", "bin"))]:
        shutil.rmtree(folder, ignore_errors=True)
    (shared_root / "src").mkdir()
    return Sdk(shared_root)


def test_a_copied_sample_builds_with_no_edit_and_runs_alone_from_anywhere(sdk, tmp_path):
    shutil.copytree(sdk.root.parent / "template", sdk.root / "src/myproject")
    assert sdk.make("myproject").count("warning") == 0
    shutil.copy(sdk.program("myproject"), tmp_path)
    assert run("./myproject", "--quick", cwd=tmp_path).endswith("PASSED\n")

    (sdk.root / "src/myproject/scale.cl").rename(sdk.root / "src/myproject/other.cl")
    sdk.make("myproject")
    message = run(sdk.program("myproject"), "--quick", status=3)
    assert '"scale.cl"' in message and "It has: other.cl" in message


def test_every_way_to_name_a_project_builds_the_same_program_once(sdk):
    sdk.project("a")
    assert "LINK bin/linux/release/a" in sdk.steps("a")
    for words, folder in [([], "."), (["src/a"], "."), (["src/a/"], "."), ([], "src/a"), (["a"], "src/a")]:
        assert sdk.steps(*words, cwd=folder) == set()


def test_a_debug_build_leaves_the_release_build_alone(sdk):
    sdk.project("a", files={"main.cpp": "#ifdef CLKIT_DEBUG\n#define VALUE 1\n#endif\n" + SHOW})
    sdk.make("a")
    sdk.make("dbg=1", cwd="src/a")
    assert (sdk.output("a"), run(sdk.program("a", "debug"))) == ("0", "1")
    assert sdk.steps("a") == sdk.steps("a", "dbg=1") == set()


def test_a_makefile_may_choose_the_debug_build(sdk):
    sdk.project("a", "dbg := 1\n" + INCLUDE)
    sdk.make("a")
    assert sdk.program("a", "debug").exists()


def test_many_projects_build_at_once_and_two_makes_may_race(sdk):
    for number in range(6):
        sdk.project(f"p{number}", f"CPPFLAGS += -DVALUE={number}\n{INCLUDE}")
    rival = subprocess.Popen(["env", "-u", "MAKEFLAGS", "make", "-s", "-j8"], cwd=sdk.root)
    assert "warning" not in sdk.make("-j8")
    assert rival.wait() == 0
    assert [sdk.output(f"p{number}") for number in range(6)] == list("012345")


def test_clang_builds_a_project_and_gxx_takes_over_again(sdk):
    require("clang++", "clang")
    # A ready library, as in an archive, saves compiling a second one.
    ready = sdk.root / "lib/linux/release/libclkit.a"
    ready.parent.mkdir(parents=True)
    shutil.copy(sdk.root / sdk.make("-s", "-f", "shared/mk/library.mk", "print-library").strip(), ready)
    try:
        sdk.project("a", files={"main.cpp": "#ifdef __clang__\n#define VALUE 1\n#endif\n" + SHOW,
                                "k.cl": "k"})
        for compiler, expected in [("g++", "0|k"), ("clang++", "1|k"), ("g++", "0|k")]:
            assert "warning" not in sdk.make("a", f"CXX={compiler}")
            assert sdk.output("a", "k.cl") == expected
        os.utime(ready, (1e9, 1e9))  # as when a package brings another
        assert sdk.steps("a", "CXX=g++") == {LINK}
    finally:
        shutil.rmtree(sdk.root / "lib")


@pytest.mark.parametrize("name", ["test", "clean", "all", "help", "bench", "run", "src", "Makefile"])
def test_a_project_may_have_the_name_of_a_command_or_file(sdk, name):
    sdk.project(name)
    for words in [], [f"src/{name}"]:
        sdk.make(*words)
        assert sdk.output(name) == "0"
        sdk.program(name).unlink()
    assert "make new" in sdk.make("help")


@pytest.mark.parametrize("name", ["a copy", "a(1)", "a:b", "$(x)", "it's", "50%", "-a", "#1"])
def test_a_folder_that_make_cannot_handle_gets_one_line_and_stops_nothing(sdk, name):
    sdk.project("good")
    sdk.project(name)
    lines = [line for line in sdk.make().splitlines() if not line.startswith("  ")]
    assert len(lines) == 1 and f'"src/{name}"' in lines[0] and "rename" in lines[0]
    assert sdk.output("good") == "0"


def test_make_inside_such_a_folder_says_why_not(sdk):
    sdk.project("a copy")
    assert "rename it" in sdk.make(cwd="src/a copy", status=2)


def test_stray_files_and_folders_stop_nothing(sdk):
    sdk.project("a", files={"main copy.cpp": SHOW, ".#main.cpp": "x", ".hidden/old.cpp": "x"})
    sdk.write("src/notes/todo.txt", "")
    output = sdk.make()
    assert 'Skipping "main copy.cpp"' in output and 'Skipping "src/notes": it needs a Makefile' in output
    assert sdk.output("a") == "0"


def test_clean_in_a_project_removes_only_its_own_files(sdk):
    sdk.project("a")
    sdk.project("ab")
    sdk.make()
    sdk.make("a", "dbg=1")
    sdk.write("src/a/Makefile", "EXECUTABLE := renamed\n" + INCLUDE)
    sdk.make("a")
    sdk.make("clean", cwd="src/a")
    assert [file.name for file in sdk.root.glob("bin/linux/*/*")] == ["ab"]
    assert not list(sdk.root.glob("obj/linux/*/src/a"))
    assert sdk.steps("ab") == set()
    assert "CXX src/a/main.cpp" in sdk.steps("-j8", "clean", "all", cwd="src/a")
    assert sdk.output("renamed") == "0"


def test_clean_at_the_top_removes_all_that_was_built_and_no_source(tmp_path):
    root = copy_sdk(tmp_path / "sdk")
    made = ["bin/linux/release/template", "bin/linux-armhf/debug/template", "dist/clkit.tar.gz"]
    for file in [*made, "bin/linux/release/.gitkeep"]:
        Sdk(root).write(file, "")
    run("make", "clean", cwd=root)
    assert not any((root / file).exists() for file in [*made, "obj"])
    assert (root / "src/template/main.cpp").exists() and (root / "bin/linux/release/.gitkeep").exists()


def test_sources_may_be_renamed_added_and_removed_with_no_edit(sdk):
    loud = "#include <stdio.h>\n__attribute__((constructor)) static void f(void) { putchar('c'); }\n"
    folder = sdk.project("a", files={"deep/main.c": loud})
    sdk.make("a")
    assert sdk.output("a") == "c0"
    (folder / "main.cpp").rename(folder / "other.cpp")
    sdk.make("a")
    (folder / "deep/main.c").unlink()
    assert sdk.steps("a") == {"LINK bin/linux/release/a"}
    assert sdk.output("a") == "0"
    (folder / "other.cpp").unlink()
    assert "src/a has no .cpp or .c file" in sdk.make("a", status=2)


COMPILE, EMBED, LINK = "CXX src/a/main.cpp", "EMBED src/a/*.cl", "LINK bin/linux/release/a"


@pytest.mark.parametrize("file, text, steps, expected", [
    ("a/main.cpp", "#define VALUE 3\n" + SHOW, {COMPILE, LINK}, "3|one|far|"),
    ("a/value.hpp", "#define VALUE 2\n", {COMPILE, LINK}, "2|one|far|"),
    ("a/k.cl", "// no includes", {EMBED, LINK}, "1|||"),
    ("a/parts/near.inc", "two", {EMBED, LINK}, "1|two|far|"),
    ("../extra/far.h", "farther", {EMBED, LINK}, "1|one|farther|"),
    ("a/late.inc", "here now", {EMBED, LINK}, "1|one|far|here now"),
    ("a/Makefile", "CPPFLAGS += -I ../../extra\n" + INCLUDE + "LDLIBS += -lm\n", {LINK}, "1|one|far|"),
    ("a/Makefile", "CPPFLAGS += -I ../../extra\n" + INCLUDE + "CXXFLAGS += -O1\n",
     {COMPILE, "CXX src/a/idle.cpp", LINK}, "1|one|far|"),
], ids=["source", "header", "kernel", "include", "include on -I", "new include", "link flag", "compile flag"])
def test_a_change_rebuilds_just_that_and_then_nothing(sdk, file, text, steps, expected):
    sdk.write("extra/far.h", "far")
    sdk.project("a", "CPPFLAGS += -I ../../extra\n" + INCLUDE, {
        "main.cpp": '#include "value.hpp"\n' + SHOW, "value.hpp": "#define VALUE 1\n", "idle.cpp": "",
        "k.cl": '\ufeff#include "parts/near.inc"\r\n#include <far.h>\r\n#include "late.inc"\r\n',
        "parts/near.inc": "one"})
    sdk.make("a")
    sdk.restore(f"src/{file}", text)
    sdk.make("-q", "a", status=1)
    assert sdk.steps("a") == steps
    assert sdk.output("a", "parts/near.inc", "far.h", "late.inc") == expected
    assert sdk.steps("a") == set()
    sdk.make("-q", "a")
    sdk.make("-q", cwd="src/a")


def test_a_folder_renamed_over_a_built_one_is_what_runs(sdk):
    sdk.project("other", files={"main.cpp": "#define VALUE 2\n" + SHOW, "k.cl": "two"})
    folder = sdk.project("a", files={"main.cpp": "#define VALUE 1\n" + SHOW, "k.cl": "one"})
    sdk.make("a")
    shutil.rmtree(folder)
    (sdk.root / "src/other").rename(folder)
    sdk.make("a")
    assert sdk.output("a", "k.cl") == "2|two"


def test_includes_may_have_odd_names_and_may_go_away(sdk):
    names = ["my file.h", "#1.h", "a$b.h"]
    folder = sdk.project("a", files={"k.cl": "".join(f'#include "{name}"\n' for name in [*names, "(none"]),
                                     **{name: name for name in names}})
    sdk.make("a")
    assert sdk.output("a", *names) == "|".join(["0", *names])
    assert sdk.steps("a") == set()
    for name in names:
        sdk.restore(f"src/a/{name}", "old")
        assert EMBED in sdk.steps("a")
    (folder / names[0]).unlink()
    sdk.make("a")
    assert sdk.output("a", names[0]) == "0|"


def test_a_library_edit_reaches_a_project_built_in_its_own_folder(sdk):
    sdk.project("a")
    sdk.make("a")
    (sdk.root / "shared/clkit/cl/prelude.h").touch()
    assert sdk.steps(cwd="src/a") == {"EMBED *.cl", "AR libclkit.a", LINK}
    source = "shared/clkit/runtime/debug/sanitizer_settings.cpp"
    sdk.restore(source, (sdk.root / source).read_text() + "// another\n")
    assert sdk.steps(cwd="src/a") == {f"CXX {source}", "AR libclkit.a", LINK}


@pytest.mark.parametrize("folder", [".", "src/a"])
def test_flags_reach_one_project_and_mean_the_same_from_anywhere(sdk, folder):
    sdk.project("a", "CPPFLAGS += -Iinclude\n" + INCLUDE + "CXXFLAGS += '-DTEXT=\"a b, c\"'\n",
                {"main.cpp": "#include <value.hpp>\n" + SHOW, "include/value.hpp": "#define VALUE BASE+7\n"})
    sdk.project("b", files={"main.cpp": "#ifdef TEXT\n#error\n#endif\n" + SHOW})
    environment = {"CPPFLAGS": "-DBASE=10"}
    assert not any("shared/" in step for step in sdk.steps(cwd=folder, env=environment))
    assert sdk.output("a") == "17"
    assert not any("src/a" in step for step in sdk.steps(env=environment))


def test_a_makefile_with_crlf_builds(sdk):
    sdk.project("a", "EXECUTABLE := b\r\nCPPFLAGS += -DVALUE=3\r\ninclude ../../common.mk\r\n")
    sdk.make("a")
    assert sdk.output("b") == "3"


@pytest.mark.parametrize("other", ["EXECUTABLE := a\n", "NAME = a\nEXECUTABLE = $(NAME)\n"])
def test_two_projects_with_one_executable_are_both_named(sdk, other):
    sdk.project("a")
    sdk.make("a")
    sdk.project("b", "CPPFLAGS += -DVALUE=2\n" + other + INCLUDE)
    assert "src/b and src/a both build a program named a" in sdk.make("b", status=2)
    assert sdk.output("a") == "0"


@pytest.mark.parametrize("makefile, words, message", [
    (INCLUDE + "EXECUTABLE := b\n", [], "above the include"),
    ("EXECUTABLE := a b\n" + INCLUDE, [], "one word"),
    ("USES := sound\n" + INCLUDE, [], "it may name image mesh mpi"),
    (INCLUDE, ["dbg=yes"], "write dbg=1"),
    (INCLUDE, ["arch=sparc"], "choose aarch64, armhf or i386"),
    (INCLUDE, ["CROSS_COMPILE=aarch64-nowhere-"], "aarch64-nowhere-g++ is not installed"),
    (INCLUDE, ["SYSROOT=nowhere"], "SYSROOT=nowhere must be a folder"),
])
def test_a_bad_setting_is_explained(sdk, makefile, words, message):
    sdk.project("a", makefile)
    assert message in sdk.make("a", *words, status=2)


def test_common_words_in_the_environment_change_nothing(sdk):
    sdk.project("a")
    sdk.make("a", env={word: "x" for word in ("arch", "static", "name", "args", "EXECUTABLE", "USES")})
    assert sdk.make("-s", "run", cwd="src/a", env={"args": "x"}) == "0"


def test_a_project_whose_package_is_missing_is_skipped_in_one_line(sdk):
    sdk.project("a", "USES := mpi\nCPPFLAGS += -nostdinc\n" + INCLUDE)
    sdk.project("b")
    output = sdk.make(env={"PKG_CONFIG_LIBDIR": "/nowhere", "PKG_CONFIG_PATH": ""})
    assert "Skipping src/a: it needs the package libopenmpi-dev.\n" in output
    assert sdk.program("b").exists() and not sdk.program("a").exists()


def test_a_warning_is_shown_but_an_error_stops_the_build(sdk):
    sdk.project("a", files={"warn.cpp": "void f() { int unused; }\n"})
    assert "-Wunused-variable" in sdk.make("a")
    sdk.write("src/a/warn.cpp", "not C++\n")
    for _ in range(2):
        assert "warn.cpp:1" in sdk.make("a", status=2)


@pytest.mark.parametrize("file, text, finding", [
    ("c.cpp", "int* none() { return 0; }\n", "modernize-use-nullptr"),
    ("c.cpp", "namespace n { int f(); }\nusing n::f;\n", "misc-unused-using-decls"),
    ("b.cpp", "static int own = 2;\nint b() { int unused; return own; }\n", "unused-variable"),
    ("part.hpp", "inline void f() { int unused; }\n", "unused-variable"),
    ("deep/d.c", "void d(void) { int unused; }\n", "unused-variable")])
def test_lint_names_each_finding_in_sources_whose_private_names_clash(sdk, file, text, finding):
    require("clang-tidy", "clang-tidy")
    shutil.copy(ROOT / ".clang-tidy", sdk.root)
    sdk.project("a", files={"main.cpp": '#include "part.hpp"\n', "part.hpp": "", "c.cpp": "", "deep/d.c": "",
                            **{f"{name}.cpp": f"static int own = 1;\nint {name}() {{ return own; }}"
                               for name in "ab"}})
    assert sdk.make("lint", cwd="src/a").count("LINT") == 2
    assert sdk.make("lint", cwd="src/a") == ""
    sdk.restore(f"src/a/{file}", text)
    for _ in range(2):
        assert re.search(rf"{file}:\d+:\d+: error: .*{finding}", sdk.make("lint", cwd="src/a", status=2))


def test_verbose_shows_the_commands_and_run_passes_arguments(sdk):
    sdk.project("a", files={"k.cl": "text"})
    assert "-std=c++17" in sdk.make("a", "verbose=1")
    assert sdk.make("-s", "run", "args=k.cl k.cl", cwd="src/a") == "0|text|text"


def test_new_copies_renames_and_can_be_built_in_the_same_command(sdk):
    sdk.project("old", "EXECUTABLE := old\n" + INCLUDE, {"README.md": "# old\n"})
    sdk.make("-j8", "new", "name=fresh", "from=old", "fresh")
    assert sdk.output("fresh") == "0"
    assert (sdk.root / "src/fresh/README.md").read_text() == "# fresh\n"


@pytest.mark.parametrize("words, message", [
    ([], "name the project"), (["name=old", "from=old"], "exists already"), (["name=a b"], "cannot name"),
    (["name=../a"], "cannot name"), (["name=$(shell touch made)"], "cannot name"),
    (["name=a", "from=none"], "There are: old")])
def test_new_refuses_and_changes_nothing(sdk, words, message):
    sdk.project("old")
    before = set(sdk.root.glob("*")) | set(sdk.root.glob("src/**/*"))
    assert message in sdk.make("new", *words, status=2)
    assert before == set(sdk.root.glob("*")) | set(sdk.root.glob("src/**/*"))


def test_bench_and_test_take_turns(sdk):
    recipe = "bench test:\n\t@echo start $@; sleep 0.2; echo end $@\n"
    root = sdk.root / "src/scratch"
    sdk.write("src/scratch/fake/commands.mk", "commands += bench test\n" + recipe)
    run("cp", "-a", "--parents", "Makefile", "shared/mk", root, cwd=sdk.root)
    assert run("make", "-j8", "bench", "test", cwd=root) == "start bench\nend bench\nstart test\nend test\n"


def test_a_project_outside_the_checkout_builds_into_its_own_folder(sdk, tmp_path):
    (tmp_path / "sdk").symlink_to(sdk.root)
    outside = Sdk(tmp_path / "far away/mine")
    outside.write("Makefile", "include ../../sdk/common.mk\n")
    outside.write("main.cpp", SHOW)
    assert outside.steps() == {"CXX main.cpp", "EMBED *.cl", "LINK bin/linux/release/mine"}
    assert outside.output("mine") == "0" and not sdk.program("mine").exists()
    if shutil.which("clang-tidy"):
        outside.write("warn.cpp", "void f() { int unused; }\n")
        assert "warn.cpp:1" in outside.make("lint", status=2)
    outside.make("clean")
    assert not outside.program("mine").exists()


@pytest.mark.parametrize("folder, name", [("tests/add", "test-add"), ("bench/launch", "bench-launch")])
def test_tests_and_benchmarks_are_named_after_their_folder_alone(sdk, folder, name):
    assert run("make", "-s", "print-executable", cwd=sdk.root / folder).strip() == name
