"""No sample loses a file: outputs that clash, writes that fail, and runs that are interrupted."""

import os
import signal
import subprocess
import time

import pytest

from sdk import BIN, run, sample

np = pytest.importorskip("numpy")


@pytest.fixture
def folder(tmp_path):
    np.save(tmp_path / "k.npy", np.int32([3, 1, 2]))
    np.savez(tmp_path / "both.npz", k=[2, 1], other=[0])
    (tmp_path / "soft").symlink_to("k.npy")
    os.link(tmp_path / "k.npy", tmp_path / "hard")
    (tmp_path / "ahead").symlink_to("o.npy")
    (tmp_path / "here").symlink_to(".")
    return tmp_path


def contents(folder):
    return {file.name: file.is_file() and file.read_bytes() for file in folder.iterdir()}


def shell(line, folder, status):
    return run("sh", "-c", line, cwd=folder, env={"PATH": f"{BIN}:{os.environ['PATH']}"}, status=status)


@pytest.mark.parametrize("line, message", [
    ("radixSort --input=k.npy --trace=./k.npy", "--trace=./k.npy would destroy --input=k.npy"),
    ("radixSort --input=soft --trace=hard", "would destroy"),
    ("radixSort --input=k.npy --indices=here/soft", "would destroy"),
    ("CLKIT_TRACE=hard radixSort --input=k.npy", "CLKIT_TRACE=hard would destroy"),
    ("radixSort --input=both.npz:k --output=both.npz", "would destroy"),
    ("radixSort --output=o.npy --indices=./o.npy", "--indices=./o.npy is the same file as --output=o.npy"),
    ("radixSort --output=here/o.npy --indices=ahead", "the same file"),
    ("radixSort --input=k.npy --output=k.npy --indices=k.npy", "would destroy"),
    ("exec radixSort --output=$$.npy --trace=%p.npy", "the same file"),
    ("neuralNet --input=k.npy --labels=k.npy --save=k.npy", "--save=k.npy would destroy"),
    ("neuralNet --input=both.npz --labels=k.npy --output=k.npy", "would destroy --labels"),
    ("stripPacking --output=o.csv --trace=o.svg", "the same file as o.svg beside --output=o.csv"),
    ("clkit compile k.npy --dump=soft", "would destroy k.npy"),
])
def test_a_clash_is_refused_before_anything_is_opened(folder, line, message):
    before = contents(folder)
    report = shell(line, folder, 2)
    assert message in report and "Device" not in report
    assert contents(folder) == before


def test_the_standard_output_is_an_output(folder):
    assert "same file as the standard output" in shell("radixSort --csv --output=ahead >o.npy", folder, 2)


def test_the_output_may_replace_its_input_and_a_device_takes_any_number(folder):
    sample("radixSort", "--quick", "--input=k.npy", "--output=soft", "--indices=/dev/null",
           "--trace=/dev/null", cwd=folder)
    assert np.load(folder / "k.npy").tolist() == [1, 2, 3] and (folder / "soft").is_symlink()


def test_a_picture_that_no_option_names_replaces_no_trace(tmp_path):
    assert "o.obj.png is the same file as --trace=o.obj.png" in sample(
        "meshSimplify", "--quick", "--output=o.obj", "--trace=o.obj.png", cwd=tmp_path, status=2)


def test_a_frame_replaces_no_input_and_no_trace(tmp_path):
    options = ["--quick", "--frames=2", "--output=film/"]
    sample("gameOfLife", *options, "--trace=film/trace.json", cwd=tmp_path)
    before = contents(tmp_path / "film")
    assert "frame-0000.png in --output=film/ would destroy" in sample(
        "gameOfLife", *options, "--input=film/frame-0000.png", cwd=tmp_path, status=2)
    assert "would destroy frame-0001.png in --input=film" in sample(
        "targetTracking", "--input=film", "--box=1,1,9,9", "--trace=film/frame-0001.png", cwd=tmp_path,
        status=2)
    assert contents(tmp_path / "film") == before
    assert "the same file" in sample("gameOfLife", *options, "--trace=film/frame-0001.png", cwd=tmp_path,
                                     status=2)


@pytest.mark.parametrize("line", [
    "vectorAdd --quick --csv >/dev/full", "vectorAdd --help >/dev/full", "vectorAdd --quick --trace=t >&-",
    "plainOpenCL --quick --csv >/dev/full", "clkit --version >/dev/full"])
def test_a_lost_report_is_an_error(tmp_path, line):
    assert "cannot write the standard output" in shell(line, tmp_path, 2)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_nothing_stays_after_a_signal(tmp_path, number):
    """The sample is caught while it writes 16 MB, with its trace open too."""
    (tmp_path / "o.npy").write_text("an earlier result")
    command = [BIN / "randomNumbers", "--quick", "--size=4e6", "--output=o.npy", "--trace=t.json"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL,
                          preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)) as program:
        while program.poll() is None and len(os.listdir(tmp_path)) < 3:
            time.sleep(1e-4)
        program.send_signal(number)
    left = contents(tmp_path)
    assert left["o.npy"] == b"an earlier result" or np.load(tmp_path / "o.npy").size == 4e6
    assert list(left) == ["o.npy"] or program.returncode == 0
