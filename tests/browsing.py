"""A browser server on a scratch copy of the SDK, for test_browser.py and test_browser_refusals.py."""

import http.client
import json
import re
import subprocess
import urllib.parse

import pytest

from sdk import BIN, ROOT


# Speaks a Viewer's protocol: sends a still picture when asked, and prints all other input.
LIVE_SCRIPT = r"""
say() { printf '%s %d\n%s' "$1" ${#2} "$2" >&3; }
say help '<b>drag</b> to turn'; say slider 'radius 1 9 1 4 how wide'; say status '58 frames/s, kernels 3.2 ms'
while read -r line <&3; do
  case $line in
  next) [ "$sent" ] || { sent=yes; echo "frame $(wc -c <'PICTURE')"; cat 'PICTURE'; } >&3 ;;
  'key space') say paused 1 ;;
  'key e') say error 'k.cl:2:1: error: <b>no</b>' ;;
  'key r') say error ''; say slider 'radius 1 9 1 2 how wide' ;;
  'key s') echo saved >live-0001.txt; say note 'Saved live-0001.txt.' ;;
  *) echo "got $line" ;;
  esac
done
""".replace("PICTURE", str(ROOT / "src/mandelbrot/picture.png"))


def add_script_project(sdk, name, script, options=""):
    """A project whose program is a shell script, which builds in no time. `options` is its help."""
    folder = sdk / "src" / name
    folder.mkdir(exist_ok=True)
    (folder / "program").write_text(f'#!/bin/sh\n[ "$1" = --help ] && exec echo "{options}"\n{script}\n')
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
        response.bytes = response.read()
        response.text = response.bytes.decode(errors="replace")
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
