"""targetTracking, on films that NumPy makes with a known path."""

import numpy as np
import pytest
from scipy import ndimage

from sdk import BIN, run, sample

Image = pytest.importorskip("PIL.Image")

WIDTH, HEIGHT, TARGET = 320, 200, (36, 28)


def texture(chance, height, width):
    values = ndimage.gaussian_filter(chance.normal(size=(height, width, 3)), (1.5, 1.5, 0))
    return 128 + 45 * values / values.std()


def film(folder, path, hidden=(), mode="RGB", suffix="png"):
    """frame1, frame2, ...: a patch on a background of the same kind, in changing light and noise."""
    chance = np.random.default_rng(3)
    background, patch = texture(chance, HEIGHT, WIDTH), texture(chance, TARGET[1], TARGET[0])
    folder.mkdir()
    for number, (x, y) in enumerate(path, 1):
        frame = background.copy()
        if number not in hidden:
            frame[y:y + TARGET[1], x:x + TARGET[0]] = patch
        light = (0.75 + 0.35 * np.sin(number)) * np.linspace(0.6, 1.1, WIDTH)[:, None]
        pixels = np.clip(frame * light + chance.normal(0, 6, frame.shape), 0, 255).astype(np.uint8)
        Image.fromarray(pixels).convert(mode).save(folder / f"frame{number}.{suffix}")
    (folder / "notes.txt").write_text("not a frame")


def track(folder, start, *options, **settings):
    box = ",".join(map(str, (*start, *TARGET)))
    return sample("targetTracking", "--input=film", f"--box={box}", "--output=out", *options,
                  cwd=folder, **settings)


def read_track(folder):
    assert (folder / "out/track.csv").read_text().startswith("frame,x,y,w,h,score\n")
    return np.loadtxt(folder / "out/track.csv", delimiter=",", skiprows=1, ndmin=2)


@pytest.mark.parametrize("mode, suffix", [("RGBA", "png"), ("L", "jpg")])
def test_follows_through_light_noise_and_a_brief_absence(tmp_path, mode, suffix):
    path = [(9 * i, round(80 + 50 * np.sin(i / 5))) for i in range(22)]
    film(tmp_path / "film", path, hidden=(12, 13, 14), mode=mode, suffix=suffix)
    assert "Target lost in frame 12, and found again in frame 15\n" in track(tmp_path, path[0])

    rows = read_track(tmp_path)
    assert list(rows[:, 0]) == list(range(1, 23))
    seen = rows[:, 5] > 0
    assert list(rows[~seen, 0]) == [12, 13, 14]
    np.testing.assert_allclose(rows[seen, 1:5], np.array([(*place, *TARGET) for place in path])[seen], atol=1)

    x, y = path[9]
    assert len(list((tmp_path / "out").glob("*.png"))) == 22
    assert Image.open(tmp_path / "out/frame-0010.png").getpixel((x + 10, y - 1)) == (0, 255, 0)


def test_finds_a_target_that_comes_back_elsewhere(tmp_path):
    path = [(20, 20)] * 4 + [(260, 150)] * 2
    film(tmp_path / "film", path, hidden=(4,))
    track(tmp_path, path[0])
    np.testing.assert_allclose(read_track(tmp_path)[-1, 1:3], path[-1], atol=1)


def test_follows_a_plain_square_that_has_only_its_outline(tmp_path):
    (tmp_path / "film").mkdir()
    for number in range(6):
        frame = np.random.default_rng(number).normal(90, 8, (HEIGHT, WIDTH))
        frame[50:50 + TARGET[1], 9 + 5 * number:9 + 5 * number + TARGET[0]] += 100
        Image.fromarray(frame.astype(np.uint8)).save(tmp_path / f"film/{number}.pgm")
    track(tmp_path, (9, 50))
    path = [(9 + 5 * number, 50) for number in range(6)]
    np.testing.assert_allclose(read_track(tmp_path)[:, 1:3], path, atol=1)


def test_follows_a_target_that_sways_as_a_walker_does(tmp_path):
    (tmp_path / "film").mkdir()
    chance = np.random.default_rng(4)
    background = texture(chance, HEIGHT, WIDTH)
    body, left, right = (texture(chance, TARGET[1], TARGET[0]) - 128 for _ in range(3))
    path = [(20 + 6 * number, 70) for number in range(20)]
    for number, (x, y) in enumerate(path):
        frame, phase = background.copy(), 0.5 * number
        limbs = np.cos(phase) * left + np.sin(phase) * right
        frame[y:y + TARGET[1], x:x + TARGET[0]] = 128 + 0.8 * body + 0.6 * limbs
        Image.fromarray(np.clip(frame, 0, 255).astype(np.uint8)).save(tmp_path / f"film/{number}.ppm")
    assert "lost" not in track(tmp_path, path[0])
    np.testing.assert_allclose(read_track(tmp_path)[:, 1:3], path, atol=2)


def test_does_not_settle_for_the_background(tmp_path):
    film(tmp_path / "film", [(100, 80)] * 9, hidden=range(4, 10))
    assert "Target lost in frame 4\n" in track(tmp_path, (100, 80))


@pytest.mark.parametrize("option, message", [
    ("--box=1,2,3", "give four numbers"),
    ("--box=1,2,x,4", '"x" is not a number'),
    ("--box=5,5,2,20", "at least 4"),
    ("--box=300,10,30,30", "does not lie within the first frame, which is 320x200"),
    ("--output=film/", "another folder"),
])
def test_refuses_bad_options(tmp_path, option, message):
    film(tmp_path / "film", [(10, 10)])
    assert message in track(tmp_path, (10, 10), option, status=2)


def test_names_a_bad_frame(tmp_path):
    film(tmp_path / "film", [(10, 10)] * 2)
    Image.new("RGB", (50, 40)).save(tmp_path / "film/frame2.png")
    assert "frame2.png: it is 50x40" in track(tmp_path, (10, 10), status=2)
    Image.new("RGB", (WIDTH, HEIGHT), "grey").save(tmp_path / "film/frame1.png")
    assert "no edge or texture" in track(tmp_path, (10, 10), status=2)


def y4m(folder, count, colours="420jpeg", steps=(2, 2), bits=8, full=False):
    """The film's frames, less their last row and column so that the sides are odd."""
    video = f"YUV4MPEG2 W{WIDTH - 1} H{HEIGHT - 1} F25:1 Ip C{colours}{' XCOLORRANGE=FULL' * full}\n".encode()
    for number in range(1, count + 1):
        planes = np.asarray(Image.open(folder / f"frame{number}.png").convert("YCbCr"), float)[:-1, :-1]
        if not full:
            planes = (planes - (0, 128, 128)) * (219, 224, 224) / 255 + (16, 128, 128)
        planes = np.rint(planes * 2 ** (bits - 8)).astype("<u2" if bits > 8 else "u1")
        chroma = planes[::steps[1], ::steps[0], 1:].transpose(2, 0, 1).tobytes() if steps else b""
        luma = planes[..., 0].tobytes()
        video += b"FRAME\n" + luma + chroma + (bytes(len(luma)) if "alpha" in colours else b"")
    return video


@pytest.mark.parametrize("colours, steps, bits, full", [
    ("420mpeg2", (2, 2), 8, False), ("411", (4, 1), 8, True), ("422p10", (2, 1), 10, False),
    ("444alpha", (1, 1), 8, False), ("mono16", None, 16, True)])
def test_y4m_video(tmp_path, colours, steps, bits, full):
    path = [(100, 80), (105, 83)]
    film(tmp_path / "frames", path)
    (tmp_path / "film").write_bytes(y4m(tmp_path / "frames", 2, colours, steps, bits, full))
    track(tmp_path, path[0])
    np.testing.assert_allclose(read_track(tmp_path)[:, :3], [(0, *path[0]), (1, *path[1])], atol=1)

    across, down = steps or (1, 1)
    expected = Image.open(tmp_path / "frames/frame2.png").convert("RGB" if steps else "L").convert("RGB")
    seen = Image.open(tmp_path / "out/frame-0001.png")
    below_box = np.s_[120:HEIGHT - 1:down, :WIDTH - 1:across]
    np.testing.assert_allclose(np.asarray(seen, int)[below_box], np.asarray(expected)[below_box], atol=5)


@pytest.mark.parametrize("name", ["-", "/dev/stdin"])
def test_video_from_a_pipe(tmp_path, name):
    path = [(100 + 5 * number, 80) for number in range(4)]
    film(tmp_path / "film", path)
    (tmp_path / "video").write_bytes(y4m(tmp_path / "film", 4))
    track(tmp_path, path[0], "--input=video", "--frames=3")
    from_file = read_track(tmp_path)
    run("sh", "-c", 'cat video | "$@"', "sh", BIN / "targetTracking", f"--input={name}", "--box=100,80,36,28",
        "--output=out", cwd=tmp_path)
    np.testing.assert_array_equal(read_track(tmp_path)[:-1], from_file)


@pytest.mark.parametrize("video, message", [
    (b"\0\0\0\x20ftypisom", "film: this is an MP4 video, not a Y4M video; `ffmpeg"),
    (b"YUV4MPEG2 W2 H2\n", "the video has no frames"),
    (b"YUV4MPEG2 W2 H2\nFRAME\n12345", "cut short in frame 0"),
    (b"YUV4MPEG2 W2 H2\n123456", "frame 0 does not start"),
    (b"YUV4MPEG2 W2 H2 C440\n", '"440", is not known'),
    (b"YUV4MPEG2 W30000 H30000\n", "not 30000x30000"),
    (b"YUV4MPEG2 " + 5000 * b"X", "longer than 4096 bytes")], ids=range(7))
def test_names_what_is_wrong_with_a_video(tmp_path, video, message):
    (tmp_path / "film").write_bytes(video)
    assert message in track(tmp_path, (0, 0), status=2)


def test_the_built_in_scene_passes_behind_its_pillar():
    output = sample("targetTracking", "--size=640", "--frames=80")
    assert "and found again" in output
    assert float(output.split("mean error ")[1].split()[0]) < 0.5
