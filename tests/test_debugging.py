"""docs/debugging.md, as a user would follow it in a freshly copied project."""

import json
import os
import re
import shlex
import shutil

import pytest

from sdk import BIN, ROOT, copy_sdk, require, run, sample


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A copy of template that holds the planted bugs, with both of its builds."""
    sdk = copy_sdk(tmp_path_factory.mktemp("debugging") / "sdk")
    folder = sdk / "src/bugs"
    run("make", "new", "name=bugs", cwd=sdk)
    shutil.copytree(ROOT / "tests/planted", folder, dirs_exist_ok=True)
    run("make", cwd=folder)
    run("make", "dbg=1", cwd=folder)
    return folder


def bugs(project, build, step, *options, **settings):
    program = project / "../../bin/linux" / build / "bugs"
    return run(program, "--quick", f"--step={step}", *options, **settings)


def line_of(text):
    lines = (ROOT / "tests/planted/bugs.cl").read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if text in line)


def read_trace(path):
    """The names of the tracks, and the bars."""
    events = json.loads(path.read_text())["traceEvents"]
    tracks = {event["tid"]: event["args"]["name"] for event in events if event["name"] == "thread_name"}
    return tracks, sorted((event for event in events if event["ph"] == "X"), key=lambda bar: bar["ts"])


def test_the_debug_build_finds_an_overrun(project):
    output = bugs(project, "debug", "overrun", status=3)
    assert re.search(r"twice.* `global float\* out`.* out\[992\], 1 element \(4 bytes\) past its end", output)
    assert "CLKIT_DEBUG=maybe" in bugs(project, "debug", "overrun", status=2, env={"CLKIT_DEBUG": "maybe"})


def test_sanitize_finds_a_missing_barrier(project):
    require("oclgrind", "oclgrind")
    output = run("make", "sanitize", "args=--step=barrier", cwd=project, status=None)
    assert output.count("error: Read-write data race") == 1, "each place is reported once"
    for text in ("tile[item] =", "tile[31 - item]"):
        line = line_of(text)
        assert re.search(rf"bugs\.cl:{line}:\d+: .*\n +{line} \| .*{re.escape(text)}", output)


@pytest.mark.parametrize("step, reads", [("uninitialised", [("global", "sum[i] +=", 0)]),
                                         ("poisoned", [("global", "sum[i] +=", 991)]),
                                         ("arrays", [("private", "own[0]", 1), ("local", "own[0]", 31)])])
def test_sanitize_finds_reads_of_unwritten_memory(project, step, reads):
    require("oclgrind", "oclgrind")
    output = run("make", "sanitize", f"args=--step={step}", cwd=project, status=None)
    if "liboclgrind-dev" in output:
        pytest.skip("needs the package liboclgrind-dev")
    found = re.findall(r"bugs\.cl:(\d+):\d+: error: Read of (\w+) memory that nothing .*item \((\d+)", output)
    assert found == [(str(line_of(text)), space, str(item)) for space, text, item in reads]


@pytest.mark.parametrize("name", ["bandwidthTest", "histogram"])
def test_sanitize_counts_maps_copies_and_fills_as_writes(name):
    require("oclgrind", "oclgrind")
    assert "sanitize: clean" in run("sh", ROOT / "shared/mk/sanitize.sh", ".", BIN / name, "--quick")


def test_any_build_finds_a_wrong_argument(project):
    assert "twice: parameter 2 is `global float* out`, but" in bugs(project, "release", "argument", status=3)


def test_the_debug_build_finds_an_uninitialised_buffer(project):
    output = bugs(project, "debug", "uninitialised", status=1)
    assert re.search(r"992 of 992 values are wrong.* -?nan", output)


def test_the_trace_finds_a_slow_transfer(project, tmp_path):
    output = bugs(project, "release", "transfer", f"--trace={tmp_path}/trace.json")
    assert re.search(r"transfer +write +33 ", output) and re.search(r"kernel +add_to +16 ", output)
    assert output.splitlines()[-1] == "PASSED"

    tracks, bars = read_trace(tmp_path / "trace.json")
    kernels = [bar for bar in bars if bar["cat"] == "kernel"]
    [build] = [bar for bar in bars if bar["cat"] == "build"]
    assert len(kernels) == 16 and tracks[kernels[0]["tid"]].startswith("queue 1 on ")
    assert build["ts"] + build["dur"] <= kernels[0]["ts"] < 600e6, "host and device share one clock"
    on_queue = [bar for bar in bars if bar["tid"] == kernels[0]["tid"]]
    assert all(a["ts"] + a["dur"] <= b["ts"] + 1e-3 for a, b in zip(on_queue, on_queue[1:]))


def test_sanitize_fails_for_each_kind_of_fault_and_only_then(project):
    require("oclgrind", "oclgrind")
    output = run("make", "sanitize", "args=--step=overrun", cwd=project, status=None)
    assert "PASSED" in output
    assert re.search(rf"bugs\.cl:{line_of('i <= n')}:\d+: error: Invalid write", output)
    assert "sanitize: clean" in run("make", "sanitize", "args=--step=transfer", cwd=project)
    assert "status 3" in run("make", "sanitize", "args=--step=argument", cwd=project, status=None)
    output = run("make", "sanitize", "args=--step=divergent", cwd=project, status=None)
    assert re.search(rf"bugs\.cl:{line_of('barrier(')}:\d+: error: Work-group divergence", output)


def test_gdb_stops_inside_a_kernel(project):
    require("gdb", "gdb")
    commands = [f"break bugs.cl:{line_of('i <= n')} if i >= 5", "run", "print i", "print in[i] * 2",
                "continue", "print out[5]"]
    flags = shlex.join(["-batch", *(word for command in commands for word in ("-ex", command))])
    output = run("make", "gdb", "args=--quick --step=overrun", f"GDBFLAGS={flags}", cwd=project)
    assert "if (i <= n) out[i] = 2 * in[i];" in output
    index, doubled, stored = map(float, re.findall(r"^\$\d = (\S+)", output, re.MULTILINE))
    assert index == 5 and stored == pytest.approx(doubled) and stored != 0


def test_editors_get_commands_that_work(project):
    flag = "CPPFLAGS=-DTEXT='\"a b\"'"
    run("make", "compile_commands.json", flag, cwd=project)
    entry, *_ = json.loads((project / "compile_commands.json").read_text())
    assert entry["file"] == "main.cpp" and '-DTEXT="a b"' in shlex.split(entry["command"])
    run(*shlex.split(entry["command"]), "-E", "-o", os.devnull, cwd=entry["directory"])

    run("make", "compile_commands.json", cwd=project / "../..")
    files = {entry["file"] for entry in json.loads((project / "../../compile_commands.json").read_text())}
    assert {"main.cpp", "shared/clkit/runtime/queue/queue.cpp"} <= files


def test_any_program_is_traced_by_the_variable(tmp_path):
    output = sample("vectorAdd", "--quick", env={"CLKIT_TRACE": str(tmp_path / 'a "b" %p.json')})
    [path] = tmp_path.iterdir()
    assert re.fullmatch(r'a "b" \d+\.json', path.name) and str(path) in output
    assert {"add", "add4", "add.cl", "write", "read"} <= {bar["name"] for bar in read_trace(path)[1]}


def test_a_trace_that_cannot_be_written_is_reported(tmp_path):
    assert "missing" in sample("vectorAdd", "--quick", f"--trace={tmp_path}/missing/trace.json", status=2)
    assert "cannot write the trace /dev/full" in sample("vectorAdd", "--quick", "--trace=/dev/full", status=2)


def test_compile_describes_each_kernel_and_dumps_the_binary(tmp_path):
    (tmp_path / "my headers").mkdir()
    (tmp_path / "my headers/tile.h").write_text("#define TILE (SIDE * SIDE)\n")
    (tmp_path / "k.cl").write_text("""#include "tile.h"
        kernel void k(global T* x) {
          local T t[TILE];
          t[get_local_id(0)] = *x;
          barrier(CLK_LOCAL_MEM_FENCE);
          *x = t[1];
        }""")
    output = run(BIN / "clkit", "compile", "k.cl", "-DSIDE=(4 + 4)", "-D", "T=int", "-I", "my headers",
                 "--dump", cwd=tmp_path)
    assert "k(global int* x)" in output and re.search(r"group limit +\d+", output)
    assert int(re.search(r"local memory +(\d+)", output)[1]) in [0, *range(256, 272)]  # PoCL 5 reports 0
    [dumped] = [*tmp_path.glob("k.bin"), *tmp_path.glob("k.ptx")]
    assert dumped.stat().st_size > 0


def test_compile_gives_errors_their_place(tmp_path):
    (tmp_path / "k.cl").write_bytes(b"\xef\xbb\xbf// comment\r\nkernel void k(void) { oops; }\r\n")
    assert "\nk.cl:2:23: error: " in run(BIN / "clkit", "compile", "k.cl", cwd=tmp_path, status=1)
    assert "lost.cl" in run(BIN / "clkit", "compile", "lost.cl", cwd=tmp_path, status=2)
    assert "-D needs a value" in run(BIN / "clkit", "compile", "k.cl", "-D", cwd=tmp_path, status=2)


def test_a_saved_program_serves_another_process(tmp_path):
    settings = {"env": {"XDG_CACHE_HOME": str(tmp_path), "CLKIT_CACHE": "on"}, "cwd": tmp_path}
    assert "build, from the cache" not in sample("programBinaries", "--quick", "--save=saved", **settings)
    output = sample("programBinaries", "--quick", "--load=saved", **settings)
    assert "Check build, from the cache: ok" in output and "Check --load: ok" in output
