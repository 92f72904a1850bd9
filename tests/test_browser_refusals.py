"""What the browser's server refuses, and that no program outlives its run."""

import json
import pathlib
import re
import signal
import time

import pytest

from browsing import Server, add_script_project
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
    for name in ["catalogue", "text", "picture", "output", "results", "result"]:
        assert server.send("GET", f"/api/{name}").status == 401
        assert server.ask(name, token=server.token[:-1]).status == 401
    for method, name in [("POST", "start"), ("POST", "stop"), ("PUT", "upload")]:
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


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_no_child_outlives_the_server(sdk, ending, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with Server(sdk) as server:
        _, pids = start_hanging(server)
        server.process.send_signal(ending)
        assert all_end(pids)
    assert ending == signal.SIGKILL or not list(tmp_path.iterdir())
