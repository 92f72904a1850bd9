"""What the browser's server refuses, and that no program outlives its run."""

import io
import json
import pathlib
import re
import signal
import tarfile
import time

import pytest

from browsing import LIVE_SCRIPT, Server, add_script_project
from sdk import copy_sdk, run

pytestmark = pytest.mark.xdist_group("browser refusals")


@pytest.fixture(scope="module")
def sdk(tmp_path_factory):
    sdk = copy_sdk(tmp_path_factory.mktemp("browser") / "the sdk")
    (sdk.parent / "secret.md").write_text("a secret")
    (sdk / "src/template/link.md").symlink_to(sdk.parent / "secret.md")
    (sdk / "src/template/.hidden.md").write_text("a secret")
    add_script_project(sdk, "hangs", 'setsid sleep 300 & echo "pids $$ $! end"; exec sleep 300')
    add_script_project(sdk, "crashes", "kill -SEGV $$")
    add_script_project(sdk, "floods", "exec yes")
    add_script_project(sdk, "echoes", f'printf "[%s]" "$@"; ln -s "{sdk.parent}/secret.md" link.md')
    add_script_project(sdk, "live", LIVE_SCRIPT)
    return sdk


@pytest.fixture(scope="module")
def server(sdk):
    with Server(sdk) as running:
        yield running


def start_hanging(server):
    job = server.start(sample="hangs").text
    return job, re.search(r"pids (\d+) (\d+) end", server.follow(job, until=" end")[0]).groups()


def all_end(pids):
    deadline = time.monotonic() + 10
    while any(pathlib.Path("/proc", pid).exists() for pid in pids) and time.monotonic() < deadline:
        time.sleep(0.05)
    return time.monotonic() < deadline


def test_it_listens_on_loopback_only(server):
    listening = [line.split()[1] for line in pathlib.Path("/proc/net/tcp").read_text().splitlines()[1:]
                 if line.split()[3] == "0A" and line.split()[1].endswith(f":{int(server.port):04X}")]
    assert [address.split(":")[0] for address in listening] == ["0100007F"]


def test_a_port_in_use_is_named(server):
    assert server.port in run(server.process.args[0], f"--port={server.port}", cwd=server.sdk, status=2)


def test_everything_but_the_page_needs_the_token(server):
    assert server.send("GET", "/").status == server.send("GET", "/app.js").status == 200
    assert server.ask("catalogue").status == 200
    for name in ["catalogue", "text", "documents", "picture", "jobs", "output", "results", "result",
                 "archive", "live"]:
        assert server.send("GET", f"/api/{name}").status == 401
        assert server.ask(name, token=server.token[:-1]).status == 401
    for method, name in [("POST", "start"), ("POST", "stop"), ("POST", "input"), ("PUT", "upload")]:
        assert server.ask(name, method, "", token="").status == 401


@pytest.mark.parametrize("headers", [{"Host": "example.test"}, {"Host": "localhost.example.test"},
                                     {"Origin": "http://example.test"}, {"Origin": "null"},
                                     {"Origin": "http://127.0.0.1:1"}])
def test_a_foreign_host_or_origin_is_refused(server, headers):
    assert server.ask("catalogue", headers=headers).status == 403
    assert server.send("GET", "/", headers=headers).status == 403


@pytest.mark.parametrize("path", ["../secret.md", "src/../../secret.md", "src/template/link.md",
                                  "src/template/.hidden.md", "{outside}/secret.md", "README.md\0.png"])
def test_no_path_or_link_leads_out_of_the_sdk(server, path):
    for name in ["text", "picture"]:
        assert server.ask(name, path=path.format(outside=server.sdk.parent)).status == 404


@pytest.mark.parametrize("request_", [
    {"options": {"output": "../x"}}, {"options": {"output": "/tmp/x"}}, {"options": {"output": ".."}},
    {"options": {"output=/tmp/x": True}}, {"options": {"size": 3}}, {"uploads": ["../x"]}, {"device": "x"},
    {"sample": "../tools"}, {"sample": "CXX=x"}, {"sample": "-n"}, {"kind": "shell"},
    {"kind": "new", "name": "$(shell touch x)"}, {"kind": "new", "name": "../x"}])
def test_a_request_names_nothing_outside_its_folder(server, request_):
    assert server.start(**{"sample": "echoes", **request_}).status == 400


def test_options_arrive_as_they_are_and_links_among_results_are_not_followed(server):
    job = server.start(sample="echoes", options={"text": "$(touch x); `y` 'z' *", "flag": True}).text
    output, outcome = server.follow(job)
    assert output.endswith("[--flag][--text=$(touch x); `y` 'z' *]") and outcome == "passed"
    assert json.loads(server.ask("results", job=job).text) == []
    assert server.ask("result", job=job, path="link.md").status == 404


def test_requests_have_limits(server):
    assert server.ask("start", "POST", headers={"Content-Length": "70000"}).status == 413
    assert server.ask("upload", "PUT", headers={"Content-Length": str(65 << 20)}, name="a").status == 413
    assert server.ask("start", "POST", headers={"Transfer-Encoding": "chunked"}).status == 411
    assert server.ask("start", "POST", "[" * 60000).status == 400
    assert server.send("PUT", f"/api/upload?token={server.token}&name=..%2Fx", "x").status == 400


@pytest.mark.parametrize("cookie", ["a=" + "x" * 9000, "; ".join(f"c{n}={'x' * 4000}" for n in range(50)),
                                    'odd; ="; {"a": 1}'], ids=["long", "many", "malformed"])
def test_other_programs_cookies_do_no_harm(server, cookie):
    assert "<main" in server.send("GET", "/", headers={"Cookie": cookie}).text
    assert server.ask("upload", "PUT", "x", headers={"Cookie": cookie}, name="a").status == 200


def test_large_and_older_results_can_be_saved_alone_or_together(server, sdk):
    add_script_project(sdk, "writes", "truncate -s 65M big; mkdir in; echo 1 >in/a; touch .b; ln -s ../.. up")
    job = server.start(sample="writes").text
    server.follow(job)
    for _ in range(16):
        server.follow(server.start(kind="devices").text)
    assert len(server.ask("result", job=job, path="big").bytes) == 65 << 20
    with tarfile.open(fileobj=io.BytesIO(server.ask("archive", job=job).bytes)) as archive:
        assert {part.name: part.size for part in archive if part.isfile()} == {"./big": 65 << 20, "./in/a": 2}


def test_live_input_is_only_what_a_viewer_takes(server):
    job = server.start(kind="live", sample="live").text
    while "status" not in json.loads(server.ask("live", job=job, seen=0).text.split("\n")[0])["texts"]:
        pass
    for line in ["next", "set output x", "set", "key \x1b", "key é", "drag " + "1" * 300]:
        assert server.ask("input", "POST", line.encode(), job=job).status == 400
    assert server.ask("input", "POST", "set radius 3\nkey q", job=job).status == 200
    assert server.follow(job, until="key q")[0].endswith("\ngot set radius 3\ngot key q\n")
    later = server.start(kind="live", sample="live").text
    assert server.follow(job)[1] == "stopped", "one live program at a time"
    server.ask("stop", "POST", "", job=later)
    server.follow(later)


def test_a_live_program_waits_for_no_page_and_holds_none_up(server, sdk):
    add_script_project(sdk, "deaf", "yes 'frame 2\nx' | head -n 200000 >&3; printf 'frame 4\nlast' >&3\n"
                                    "echo all sent; exec sleep 300")
    job = server.start(kind="live", sample="deaf").text
    server.follow(job, until="all sent")
    for _ in range(20):
        assert server.ask("input", "POST", "key a\n" * 10000, job=job).status == 200
    server.ask("stop", "POST", "", job=job)
    server.follow(job)
    assert server.ask("live", job=job, seen=0).text.split("\n")[1:] == ["last"]


@pytest.mark.parametrize("message, cause", [("frame 99999999999", "larger than 16 MiB"),
                                            ("error 70000", "larger than 64 KiB"), ("x", "cannot be read")])
def test_a_broken_live_stream_ends_its_run(server, sdk, message, cause):
    add_script_project(sdk, "broken", f"echo {message} >&3; cat <&3")
    output, outcome = server.follow(server.start(kind="live", sample="broken").text)
    assert outcome == "failed" and cause in output


def test_a_crash_or_a_flood_ends_only_its_own_run(server):
    assert server.follow(server.start(sample="crashes").text)[1].startswith("crashed")
    output, outcome = server.follow(server.start(sample="floods").text)
    assert len(output) == 1 << 20 and "printed more than 1 MiB" in outcome


def test_only_four_run_at_once_and_stop_ends_their_children(server):
    started = [start_hanging(server) for _ in range(4)]
    assert server.start(sample="hangs").status == 429
    for job, pids in started:
        server.ask("stop", "POST", "", job=job)
        assert server.follow(job)[1] == "stopped" and all_end(pids)


def test_a_run_has_a_time_limit(sdk):
    with Server(sdk, "--seconds=1") as server:
        assert "time limit" in server.follow(server.start(sample="hangs").text)[1]
        assert "time limit" in server.follow(server.start(kind="live", sample="live").text)[1]


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_no_child_outlives_the_server(sdk, ending, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with Server(sdk) as server:
        _, pids = start_hanging(server)
        server.process.send_signal(ending)
        assert all_end(pids)
    assert ending == signal.SIGKILL or not list(tmp_path.iterdir())
