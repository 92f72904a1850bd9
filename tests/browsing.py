"""A browser server on a scratch copy of the SDK, for test_browser.py and test_browser_refusals.py."""

import http.client
import json
import re
import subprocess
import urllib.parse

import pytest

from sdk import BIN


def add_script_project(sdk, name, script):
    """A project whose program is a shell script, which builds in no time."""
    folder = sdk / "src" / name
    folder.mkdir()
    (folder / "program").write_text(f'#!/bin/sh\n[ "$1" = --help ] && exit\n{script}\n')
    (folder / "Makefile").write_text(f"all:\n\t@install -D program ../../bin/linux/release/{name}\n"
                                     f"print-executable:\n\t@echo {name}\n")


class Server:
    def __init__(self, sdk, *options):
        if not (BIN / "clkit-browser").exists():
            pytest.skip("the browser needs the packages that `make setup browse` installs")
        self.sdk = sdk
        self.process = subprocess.Popen([BIN / "clkit-browser", f"--clkit={BIN / 'clkit'}", *options],
                                        cwd=sdk, stdout=subprocess.PIPE, text=True)
        greeting = "".join(self.process.stdout.readline() for _ in range(3))
        printed = re.search(r"(http://127.0.0.1:(\d+)/\?token=(\w+))", greeting)
        self.address, self.port, self.token = printed.groups()

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        self.process.terminate()
        self.process.communicate(timeout=20)

    def send(self, method, target, body=None, headers={}):
        connection = http.client.HTTPConnection("127.0.0.1", int(self.port), timeout=60)
        connection.request(method, target, body, headers)
        response = connection.getresponse()
        response.text = response.read().decode(errors="replace")
        connection.close()
        return response

    def ask(self, route, method="GET", body=None, headers={}, **parameters):
        query = urllib.parse.urlencode({"token": self.token, **parameters})
        return self.send(method, f"/api/{route}?{query}", body, headers)

    def start(self, **request):
        return self.ask("start", "POST", json.dumps({"kind": "run", **request}))

    def follow(self, job, until=None):
        """The job's output and outcome, at its end or once the output holds `until`."""
        while True:
            response = self.ask("output", job=job, **{"from": 0})
            if response.getheader("Outcome") or (until and until in response.text):
                return response.text, response.getheader("Outcome")
