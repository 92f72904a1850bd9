"""Plays the browser's part for a live program. docs/live.md has the protocol.

As a program, it prints how many frames a second each sample delivers at its default size, during a drag.
"""

import io
import os
import socket
import subprocess
import sys
import time

import numpy as np
from PIL import Image

from sdk import BIN

MOVING = ["nbody", "particles", "volumeRender", "marchingCubes", "mandelbrot", "gameOfLife", "fdtd3d",
          "targetTracking"]
FILTERS = ["boxFilter", "convolutionSeparable", "recursiveGaussian", "dct8x8", "medianFilter", "sobelFilter",
           "imageScaling"]


def pixels_of(file):
    return np.asarray(Image.open(file).convert("RGB")).astype(int)


class Live:
    def __init__(self, program, *options, cwd=None):
        self.socket, theirs = socket.socketpair()
        self.socket.settimeout(120)
        with theirs:
            number = theirs.fileno()
            self.process = subprocess.Popen([program, *options], cwd=cwd, pass_fds=[number], text=True,
                                            env={**os.environ, "CLKIT_LIVE": f"{number},{number}"},
                                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.messages = self.socket.makefile("rb")
        self.folder = cwd
        self.latest, self.sliders = {}, {}

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        self.messages.close()
        self.socket.close()
        try:
            self.report = self.process.communicate(timeout=60)[0]
        finally:
            self.process.kill()
        assert self.process.returncode == 0, self.report

    def send(self, *lines):
        self.socket.sendall("".join(line + "\n" for line in lines).encode())

    def expect(self, wanted, holding=b""):
        """Reads on to a message of this kind that holds these bytes."""
        while True:
            kind, length = self.messages.readline().decode().split()
            self.latest[kind] = content = self.messages.read(int(length))
            if kind == "slider":
                name, *numbers = content.decode().split()[:5]
                self.sliders[name] = [float(number) for number in numbers]
            if kind == wanted and holding in content:
                return content

    def frame(self):
        self.send("next")
        return pixels_of(io.BytesIO(self.expect("frame")))

    def after(self, *lines):
        """The exact picture after this input."""
        self.send(*lines, "key s")
        return pixels_of(self.folder / self.expect("note", b"Saved").decode().split()[1][:-1])


def frame_rate(name, seconds=2):
    with Live(BIN / name) as live:
        for _ in range(5):
            live.send("drag 0.5 0.5 0 0")
            live.frame()
        start, frames = time.monotonic(), 0
        while time.monotonic() < start + seconds:
            live.send("drag 0.5 0.5 0 0", "next")
            live.expect("frame")
            frames += 1
        rate = frames / (time.monotonic() - start)
        return f"{name:22}{rate:3.0f} frames/s delivered; it says {live.latest['status'].decode()}"


if __name__ == "__main__":
    for each in sys.argv[1:] or MOVING + FILTERS:
        print(frame_rate(each), flush=True)
