"""The main job from an installation, an archive, a package, a clone and other build systems."""

import os
import pathlib
import re
import shutil
import tempfile

import numpy
import pytest

from sdk import ROOT, copy_sdk, require, run

VERSION = re.search(r'"(.*)"', (ROOT / "shared/clkit/version.h").read_text())[1]
NOBODY = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"] if os.geteuid() == 0 else []


def built_checkout(folder):
    """A scratch SDK that also has the objects of its programs."""
    copy_sdk(folder, ["template", "matrixMul"])
    shutil.copy(ROOT / ".gitignore", folder)
    for project in "src/template", "src/matrixMul", "tools/clkit":
        for objects in ROOT.glob(f"obj/linux/release-*/{project}"):
            run("cp", "-a", "--parents", objects.relative_to(ROOT), folder, cwd=ROOT)
    return folder


@pytest.fixture(scope="module")
def products():
    """What one checkout made before it was deleted, in a folder that any user can enter."""
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        folder.chmod(0o755)
        checkout = built_checkout(folder / "checkout")
        run("make", "install", "dist", *["deb"] * bool(shutil.which("dpkg-deb")), f"PREFIX={folder}/prefix",
            cwd=checkout)
        shutil.move(checkout / "dist", folder)
        shutil.rmtree(checkout)
        run("chmod", "-R", "a-w", folder / "prefix")
        yield folder


def files_under(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if not path.is_dir()}


def assert_multiplies(program, folder, launcher=()):
    random = numpy.random.default_rng(1)
    a, b = random.random((37, 21), dtype="float32"), random.random((21, 45), dtype="float32")
    numpy.save(folder / "a.npy", a)
    numpy.save(folder / "b.npy", b)
    run(*launcher, program, "--quick", "--a=a.npy", "--b=b.npy", "--output=c.npy", cwd=folder)
    numpy.testing.assert_allclose(numpy.load(folder / "c.npy"), a @ b, rtol=1e-5)


def assert_does_the_main_job(sdk):
    run("cp", "-r", "src/matrixMul", "src/myproject", cwd=sdk)
    assert "shared/clkit" not in run("make", "myproject", cwd=sdk), "it compiled the library again"
    assert_multiplies("bin/linux/release/myproject", sdk)


def test_a_user_who_is_not_root_builds_against_a_read_only_installation(products):
    home = products / "a home"
    home.mkdir()
    home.chmod(0o777)
    user = [*NOBODY, "env", "-i", f"HOME={home}", f"PATH={products}/prefix/bin:{os.defpath}"]
    before = files_under(products / "prefix")

    assert run(*user, "clkit", "--version") == f"clkit {VERSION}\n"
    run(*user, "clkit", "new", "mine", cwd=home)
    for words, configuration in ([], "release"), (["dbg=1"], "debug"):
        assert "shared/clkit" not in run(*user, "make", *words, cwd=home / "mine")
        assert run(*user, home / f"mine/bin/linux/{configuration}/mine", "--quick").endswith("PASSED\n")
    assert files_under(products / "prefix") == before


def test_flags_that_rule_out_the_ready_library_compile_one_beside_the_project(products, tmp_path):
    run(products / "prefix/bin/clkit", "new", "mine", cwd=tmp_path)
    plan = run("make", "-n", "asan=1", cwd=tmp_path / "mine")
    outputs = re.findall(r"mv -f \S+ (\S+)", plan)
    assert any(output.endswith("runtime/device/device.cpp.o") for output in outputs)
    assert all(output.startswith(("obj/", "bin/")) for output in outputs) and "cd " not in plan


@pytest.mark.parametrize("words, message", [
    ([], "name one folder"), (["a", "b"], "name one folder"), (["taken"], "exists already"),
    (["a b"], "cannot name a project"), (["a", "--from=none"], "There are: matrixMul template"),
    (["a", "--from=../src"], "not the name of a sample"), (["a", "--form=x"], "--form")])
def test_new_refuses_and_changes_nothing(products, tmp_path, words, message):
    (tmp_path / "taken").mkdir()
    assert message in run(products / "prefix/bin/clkit", "new", *words, cwd=tmp_path, status=2)
    assert list(tmp_path.rglob("*")) == [tmp_path / "taken"]


def test_the_man_page_is_sound_and_has_every_command(products):
    require("groff", "groff-base")
    page = products / "prefix/share/man/man1/clkit.1"
    assert run("groff", "-man", "-ww", "-z", page) == ""
    commands = re.findall(r"^  (\w+) ", run(products / "prefix/bin/clkit", "--help"), re.MULTILINE)
    assert "doctor" in commands
    assert [name for name in commands if f".B {name}\n" not in page.read_text()] == []


def test_the_archive_runs_and_builds_wherever_it_is_unpacked(products, tmp_path):
    (tmp_path / "my downloads").mkdir()
    run("tar", "-xf", *products.glob(f"dist/clkit-{VERSION}-linux-*.tar.gz"), cwd=tmp_path / "my downloads")
    sdk = tmp_path / f"my downloads/clkit-{VERSION}"
    assert_multiplies(sdk / "bin/linux/release/matrixMul", tmp_path)
    assert_does_the_main_job(sdk)

    run(sdk / "bin/linux/release/clkit", "new", "far/mine/", cwd=tmp_path)
    assert run("make", "-s", "run", "args=--quick", cwd=tmp_path / "far/mine").endswith("PASSED\n")


def test_the_package_does_the_main_job(products, tmp_path):
    require("dpkg-deb", "dpkg")
    package, = products.glob(f"dist/clkit_{VERSION}_*.deb")
    assert re.search(r"libc6 \(>= 2\.\d+\).*opencl-c-headers", run("dpkg-deb", "--field", package, "Depends"))
    assert {line.split()[1] for line in run("dpkg-deb", "--contents", package).splitlines()} == {"root/root"}
    run("dpkg-deb", "--extract", package, tmp_path)
    run(tmp_path / "usr/bin/clkit", "new", "myproject", "--from=matrixMul", cwd=tmp_path)
    run("make", cwd=tmp_path / "myproject")
    assert_multiplies("bin/linux/release/myproject", tmp_path / "myproject")


def test_a_clone_does_the_main_job_and_stays_clean(tmp_path):
    require("git", "git")
    origin, clone = built_checkout(tmp_path / "origin"), tmp_path / "clone"
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for words in ["init"], ["add", "."], ["commit", "-m", "All"], ["clone", origin.as_uri(), clone]:
        run(*git, *words, cwd=origin)
    shutil.move(origin / "obj", clone)
    run("find", "obj", "-exec", "touch", "{}", "+", cwd=clone)
    assert_does_the_main_job(clone)
    untracked = run(*git, "status", "--porcelain", cwd=clone).split()[1::2]
    assert untracked == ["a.npy", "b.npy", "c.npy", "src/myproject/"]


def test_cmake_does_the_main_job_and_notices_a_kernels_include(products, tmp_path):
    require("cmake", "cmake")
    source = shutil.copytree(ROOT / "src/matrixMul", tmp_path / "my source")
    (source / "extra.cl").write_text('#include "extra.h"\n')
    (source / "extra.h").write_text("// the first version\n")
    (source / "CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.20)
        project(consumer CXX)
        find_package(clkit {VERSION} REQUIRED)
        file(GLOB sources *.cpp)
        file(GLOB kernels *.cl)
        add_executable(consumer ${{sources}})
        target_link_libraries(consumer PRIVATE clkit::clkit)
        clkit_embed_kernels(consumer ${{kernels}})
    """)
    run("cmake", "-S", source, "-B", "build", f"-DCMAKE_PREFIX_PATH={products}/prefix", cwd=tmp_path)
    run("cmake", "--build", "build", cwd=tmp_path)
    assert_multiplies("build/consumer", tmp_path)
    (source / "extra.h").write_text("// the second version\n")
    run("cmake", "--build", "build", cwd=tmp_path)
    assert b"the second version" in (tmp_path / "build/consumer").read_bytes()


def reader(name):
    """C source of the function NAME, which returns the embedded file NAME.cl."""
    return ("#include <clkit/embedded.h>\n"
            f'const char* {name}(void) {{ size_t n; return clkit_embedded_file("{name}.cl", &n); }}')


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)


def test_cmake_takes_the_sdk_as_a_part_of_its_build(products, tmp_path):
    require("cmake", "cmake")
    archive, = products.glob("dist/*.tar.gz")
    write_files(tmp_path / "my source", {
        "k.cl": "k", "a.cl": "a", "b.cl": "b", "a.c": reader("a"), "b.c": reader("b"),
        "main.c": reader("k") + """
            #include <stdio.h>
            const char *a(void), *b(void);
            int main(void) { printf("%c%c%c", *k(), *a(), *b()); }""",
        "CMakeLists.txt": f"""
            cmake_minimum_required(VERSION 3.20)
            project(consumer C CXX)
            include(FetchContent)
            FetchContent_Declare(clkit URL {archive})
            FetchContent_MakeAvailable(clkit)
            add_library(a STATIC a.c)
            add_library(b SHARED b.c)
            add_executable(k main.c)
            target_link_libraries(k PRIVATE a b)
            foreach(name k a b)
              target_link_libraries(${{name}} PRIVATE clkit::clkit)
              clkit_embed_kernels(${{name}} ${{name}}.cl)
            endforeach()"""})
    run("cmake", "-S", "my source", "-B", "my build", cwd=tmp_path)
    run("cmake", "--build", "my build", cwd=tmp_path)
    assert run(tmp_path / "my build/k") == "kab"


def test_an_installation_serves_libraries_and_shows_gdb_its_sources(products, tmp_path):
    include = f"include {products}/prefix/share/clkit/common.mk\n"
    write_files(tmp_path, {
        "one/Makefile": "KIND := library\n" + include, "one/one.cl": "", "one/one.c": reader("one"),
        "one/one.h": "const char* one(void);", "app/Makefile": "LIBRARIES := one\n" + include,
        "app/main.c": "#include <one.h>\nint main(void) { return !one(); }"})
    run("make", "run", "dbg=1", cwd=tmp_path / "app")
    require("gdb", "gdb")
    listing = run("make", "gdb", "GDBFLAGS=-batch -ex 'list clkit_embedded_file_for' -ex 'info source'",
                  cwd=tmp_path / "app")
    assert f"Located in {products}/prefix/share/clkit/shared/clkit/" in listing


def test_pkg_config_gives_all_that_a_build_needs(products, tmp_path):
    require("pkg-config", "pkg-config")
    source = shutil.copytree(ROOT / "src/template", tmp_path / "source")
    run("sh", "-ec", '"$(pkg-config --variable=embed clkit)" kernels.o *.cl\n'
        "c++ -std=c++17 main.cpp kernels.o $(pkg-config --cflags --libs clkit) -o mine",
        cwd=source, env={"PKG_CONFIG_PATH": f"{products}/prefix/lib/pkgconfig"})
    assert run(source / "mine", "--quick").endswith("PASSED\n")


def test_reinstalling_and_uninstalling_touch_only_what_was_installed(tmp_path):
    checkout = built_checkout(tmp_path / "checkout")
    where = [f"DESTDIR={tmp_path}/a stage", "PREFIX=/opt/x"]
    prefix = tmp_path / "a stage/opt/x"
    assert "has not put clkit in" in run("make", "uninstall", *where, cwd=checkout, status=2)

    run("make", "install", *where, cwd=checkout)
    own = [pathlib.Path("bin/other"), pathlib.Path("share/clkit/src/template/notes.txt")]
    for file in own:
        (prefix / file).touch()
    shutil.rmtree(checkout / "src/matrixMul")
    run("make", "install", *where, cwd=checkout)
    assert not (prefix / "share/clkit/src/matrixMul").exists()
    assert (prefix / "include/clkit/clkit.hpp").exists()

    run("make", "uninstall", *where, cwd=checkout)
    assert files_under(prefix) == set(own) and not (prefix / "include/clkit").exists()


def test_installing_over_a_checkout_is_refused(tmp_path):
    checkout = built_checkout(tmp_path / "share/clkit")
    assert "did not put there" in run("make", "install", f"PREFIX={tmp_path}", cwd=checkout, status=2)
