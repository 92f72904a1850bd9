"""The Viewer: the example of docs/live.md through the stream and in a window, and the samples."""

import contextlib
import os
import re
import shutil
import signal
import subprocess
import time

import numpy as np
import pytest
from PIL import Image, ImageGrab
from scipy import ndimage

from sdk import BIN, ROOT, require, run, sample
from viewing import MOVING, Live, pixels_of

MANUAL = (ROOT / "docs/live.md").read_text()
KERNEL = re.search(r"```c\n(.*?)```", MANUAL, re.DOTALL)[1]
AT_START = ("key space", "key r")


def rings(centre=(0.5, 0.5), steps=0, spacing=40, green=40):
    y, x = np.mgrid[:480, :720]
    radius = np.hypot(x - 720 * centre[0], y - 480 * centre[1])
    red = 127.5 + 127 * np.cos(2 * np.pi * (radius - steps) / spacing)
    return np.stack([red, np.full_like(red, green), np.full_like(red, 90)], axis=2)


def is_close(picture, expected):
    return np.abs(picture - expected).max() < 1


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("live") / "rings"
    folder.mkdir()
    (folder.parent / "sdk").symlink_to(ROOT)
    (folder / "Makefile").write_text("USES := window\ninclude ../sdk/common.mk\n")
    (folder / "main.cpp").write_text(re.search(r"```cpp\n(.*?)```", MANUAL, re.DOTALL)[1])
    (folder / "rings.cl").write_text(KERNEL)
    if "Skipping" in (output := run("make", cwd=folder)):
        pytest.skip(output)
    return folder


@pytest.fixture
def program(built, tmp_path):
    """In a copy of its project, whose kernel a test may edit."""
    shutil.copytree(built, tmp_path / "moved project", ignore=shutil.ignore_patterns("obj"))
    return tmp_path / "moved project/bin/linux/release/rings"


def test_input_reaches_the_scene(program, tmp_path):
    (tmp_path / "rings-0001.png").write_text("mine")
    with Live(program, cwd=tmp_path) as live:
        assert is_close(live.after(*AT_START), rings())
        assert np.abs(live.frame() - rings()).mean() < 3
        assert live.sliders == {"spacing": [10, 110, 1, 40]}
        assert live.latest["paused"] == b"1" and b"kernels" in live.latest["status"]
        assert live.latest["help"].startswith(b"Drag the centre. Space pauses")

        assert is_close(live.after("key n", "key n", "key N"), rings(steps=3))
        assert is_close(live.after("drag 0.25 0.75 0 0", "set spacing 1e9"), rings((0.25, 0.75), 3, 110))
        live.send("key r")
        assert live.expect("slider").startswith(b"spacing 10 110 1 40 ")

        nonsense = ["", "drag 1 2", "drag nan 0 0 0", "zoom 0 0 inf", "set spacing x", "set nothing 1", "set",
                    "key", "key nn", "key é", "\0", "set spacing 20" + " " * 100_000]
        assert is_close(live.after(*nonsense), rings((0.25, 0.75)))
    assert (tmp_path / "rings-0001.png").read_text() == "mine"
    assert live.report.endswith("Nothing was checked.\n")


def test_a_saved_kernel_is_swapped_in_and_an_error_holds_the_frame(program, tmp_path):
    source = program.parents[3] / "rings.cl"
    with Live(program, cwd=tmp_path) as live:
        live.after(*AT_START)
        live.after("key n")
        source.write_text(KERNEL.replace("40, 90", "green, 90"))
        assert re.search(rb"rings.cl:6:\d+: error: .*green", live.expect("error"))
        assert is_close(live.after("set spacing 20"), rings(steps=1))

        source.write_text(KERNEL.replace("float time,", "float time, int extra,"))
        live.expect("error", b"int extra")

        # As editors do it: a new file takes the old one's place.
        (tmp_path / "new").write_bytes(KERNEL.replace("40, 90", "200, 90").replace("\n", "\r\n").encode())
        (tmp_path / "new").replace(source)
        assert live.expect("error") == b""
        assert is_close(live.after(), rings(steps=1, spacing=20, green=200))


def test_a_viewer_that_reads_nothing_stalls_nothing(program, tmp_path):
    with Live(program, cwd=tmp_path) as live:
        live.frame()
        for count in range(1, 13):  # more frames than the socket holds
            live.send("next", "key s")
            wait_until((tmp_path / f"rings-{count:04}.png").exists)
    assert int(re.search(r"Drew (\d+) frames", live.report)[1]) >= 12


def test_what_cannot_run_live_says_why(program):
    nowhere = {"DISPLAY": "", "WAYLAND_DISPLAY": "", "SDL_VIDEODRIVER": "x11"}
    assert "make browse" in run(program, "--window", env=nowhere, status=2)
    assert "no steps to choose" in run(program, "--step=simple", status=2)
    assert "two open files" in run(program, env={"CLKIT_LIVE": "98,99"}, status=2)
    assert "--output: a live run" in sample("mandelbrot", "--window", "--output=set.png", status=2,
                                            cwd=program.parent)


@contextlib.contextmanager
def started(*command, **settings):
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **settings) as process:
        try:
            yield process
        finally:
            process.send_signal(signal.SIGCONT)
            process.terminate()


class Desktop:
    def __init__(self, server):
        self.server = server
        self.environment = {"DISPLAY": ":" + server.stdout.readline().strip(), "SDL_VIDEODRIVER": "x11"}

    def do(self, *words):
        return run("xdotool", *words, env=self.environment, timeout=60)

    def find(self, title):
        window = self.do("search", "--sync", "--onlyvisible", "--name", title).split()[0]
        self.corner = [int(place) for place in re.findall(
            r"^[XY]=(\d+)", self.do("getwindowgeometry", "--shell", window), re.MULTILINE)]
        self.do("windowfocus", "--sync", window)

    def at(self, x, y):
        return "mousemove", self.corner[0] + x, self.corner[1] + y

    def picture(self):
        whole = np.asarray(ImageGrab.grab(xdisplay=self.environment["DISPLAY"])).astype(int)
        return whole[self.corner[1]:, self.corner[0]:][:480, :720]

    def wait_for(self, expected):
        wait_until(lambda: is_close(self.picture(), expected))


@pytest.fixture
def window(program, tmp_path):
    require("Xvfb", "xvfb")
    require("xdotool", "xdotool")
    if "without SDL2" in run(program, env={"SDL_VIDEODRIVER": "dummy"}, status=2):
        pytest.skip("needs SDL2, from the package libsdl2-dev")
    with started(*"Xvfb -displayfd 1 -nolisten tcp -noreset -screen 0 800x640x24".split()) as server:
        desktop = Desktop(server)
        with started(program, "--window", cwd=tmp_path, env={**os.environ, **desktop.environment}) as process:
            desktop.find("rings")
            yield desktop, process


def test_the_window_answers_the_mouse_and_the_keys(window, program, tmp_path):
    desktop, process = window
    desktop.do(*desktop.at(10, 10), "key", "space", "r")
    desktop.wait_for(rings())
    desktop.do("key", "n", "n", "mousedown", 1, *desktop.at(180, 120), "mouseup", 1, *desktop.at(90, 60))
    desktop.wait_for(rings((0.25, 0.25), 2))
    desktop.do("click", 4)
    desktop.wait_for(rings((0.125, 0.125), 2))
    desktop.do(*desktop.at(400, 498), "mousedown", 1, *desktop.at(719, 400), "mouseup", 1)
    last = rings((0.125, 0.125), 2, 110)
    desktop.wait_for(last)

    (program.parents[3] / "rings.cl").write_text(KERNEL + "oops")
    wait_until(lambda: (desktop.picture()[:40] == 235).all(axis=2).sum() > 1000)  # the letters' dots
    assert is_close(desktop.picture()[300:], last[300:])

    desktop.do("key", "s")
    wait_until((tmp_path / "rings-0001.png").exists)
    assert is_close(pixels_of(tmp_path / "rings-0001.png"), last)
    desktop.do("key", "Escape")
    assert process.wait(60) == 0


def test_the_run_ends_when_its_display_goes(window):
    desktop, process = window
    desktop.server.terminate()
    assert process.communicate(timeout=60)[0].endswith("Nothing was checked.\n")
    assert process.returncode == 0


def live_sample(name, *options, cwd):
    sample(name, "--help")
    return Live(BIN / name, "--quick", *options, cwd=cwd)


@pytest.mark.parametrize("name", MOVING)
def test_a_scene_moves_answers_and_resets(name, tmp_path):
    with live_sample(name, cwd=tmp_path) as live:
        start = live.after(*AT_START)
        assert start.std() > 1
        moved = live.after("key n")
        assert (moved != start).any()
        zoomed = live.after("zoom 0.4 0.6 2")
        assert (zoomed != moved).any()
        np.testing.assert_array_equal(live.after("key r"), start)


def test_a_slider_gives_the_filter_of_its_option(tmp_path):
    original = np.random.default_rng(1).integers(0, 256, (8, 960, 3), np.uint8)
    Image.fromarray(original).save(tmp_path / "noise.png")
    with live_sample("boxFilter", "--input=noise.png", cwd=tmp_path) as live:
        blurred = ndimage.uniform_filter(original.astype(float), (7, 7, 1), mode="nearest").round()
        np.testing.assert_array_equal(live.after("set radius 3"), blurred)
        halves = live.after("set before 0.5")
        np.testing.assert_array_equal(halves[:, :479], original[:, :479])
        np.testing.assert_array_equal(halves[:, 480:], blurred[:, 480:])
        moved = live.after("set before 0", "drag 0.5 0.5 0.25 0")
        np.testing.assert_array_equal(moved[:, 240:], blurred[:, :720])


@pytest.mark.parametrize("name, setting", [
    ("convolutionSeparable", "sigma 0.1"), ("dct8x8", "quality 1"), ("medianFilter", "passes 4"),
    ("imageScaling", "cubic 0")])
def test_a_filter_follows_its_slider(name, setting, tmp_path):
    with live_sample(name, cwd=tmp_path) as live:
        assert (live.after() != live.after("set " + setting)).mean() > 0.01
