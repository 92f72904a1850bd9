"""The picture and simulation samples' output files, against SciPy and independent readers."""

import collections
import pathlib
import re

import numpy as np
import pytest
from scipy import fft, ndimage

from sdk import copy_sdk, run, sample

Image = pytest.importorskip("PIL.Image")

# Height, width and channels. The wide one takes more than one group across.
SHAPES = [(1, 1, 1), (9, 1, 2), (37, 701, 3), (6, 13, 4)]


def noise(shape: tuple, high: int = 256) -> np.ndarray:
    return np.random.default_rng(1).integers(0, high, shape, dtype=np.uint8)


def save(pixels: np.ndarray, path: pathlib.Path) -> pathlib.Path:
    Image.fromarray(pixels[..., 0] if pixels.shape[2] == 1 else pixels).save(path)
    return path


def load(path: pathlib.Path) -> np.ndarray:
    return np.atleast_3d(Image.open(path)).astype(float)


def filtered(name: str, pixels: np.ndarray, folder: pathlib.Path, *options: str) -> np.ndarray:
    source = save(pixels, folder / "in.png")
    sample(name, "--quick", f"--input={source}", f"--output={folder / 'out.png'}", *options)
    return load(folder / "out.png")


def assert_rounds_to(got: np.ndarray, exact: np.ndarray, slack: float = 1e-3) -> None:
    assert got.shape == exact.shape
    np.testing.assert_allclose(got, exact, rtol=0, atol=0.5 + slack)


@pytest.mark.parametrize("shape, radius, step", [
    (SHAPES[0], 2, "fused"), (SHAPES[1], 24, "fused"), (SHAPES[2], 8, "fused"), (SHAPES[3], 5, "fused"),
    (SHAPES[2], 8, "sliding"), (SHAPES[3], 2000, "sliding")])
def test_box_filter(shape, radius, step, tmp_path):
    pixels = noise(shape)
    side = 2 * radius + 1
    got = filtered("boxFilter", pixels, tmp_path, f"--radius={radius}", f"--step={step}")
    assert_rounds_to(got, ndimage.uniform_filter(pixels.astype(float), (side, side, 1), mode="nearest"))


@pytest.mark.parametrize("shape", SHAPES)
def test_sobel_filter(shape, tmp_path):
    pixels = noise(shape, high=100)  # so that only some of the gradients saturate
    expected = pixels.astype(float)
    for plane in expected.transpose(2, 0, 1)[:1 if shape[2] < 3 else 3]:
        plane[:] = np.hypot(*(ndimage.sobel(plane, axis, mode="nearest") for axis in (0, 1))).clip(0, 255)
    assert_rounds_to(filtered("sobelFilter", pixels, tmp_path, "--step=vector"), expected)


@pytest.mark.parametrize("shape", SHAPES)
def test_median_filter(shape, tmp_path):
    pixels = noise(shape)
    np.testing.assert_array_equal(filtered("medianFilter", pixels, tmp_path, "--step=vector"),
                                  ndimage.median_filter(pixels, (3, 3, 1), mode="nearest"))


@pytest.mark.parametrize("shape, step", [(SHAPES[0], "fused"), (SHAPES[2], "fused"), (SHAPES[3], "library")])
def test_separable_convolution(shape, step, tmp_path):
    pixels = noise(shape)
    expected = ndimage.gaussian_filter(pixels.astype(float), (2, 2, 0), mode="nearest", truncate=4)
    got = filtered("convolutionSeparable", pixels, tmp_path, "--radius=8", "--sigma=2", f"--step={step}")
    assert_rounds_to(got, expected, slack=0.01)


@pytest.mark.parametrize("shape, sigma",
                         [(SHAPES[0], 3), (SHAPES[2], 0.5), (SHAPES[2], 7), (SHAPES[3], 1000)])
def test_recursive_gaussian(shape, sigma, tmp_path):
    pixels = noise(shape)
    expected = ndimage.gaussian_filter(pixels.astype(float), (sigma, sigma, 0), mode="nearest", truncate=6)
    assert_rounds_to(filtered("recursiveGaussian", pixels, tmp_path, f"--sigma={sigma}"), expected, 0.26)


@pytest.mark.parametrize("quality", [20, 90])
def test_dct_quantises_as_jpeg_does(quality, tmp_path):
    pixels = noise((37, 45, 1))
    Image.fromarray(pixels[..., 0]).save(tmp_path / "peer.jpg", quality=quality)
    steps = np.reshape(Image.open(tmp_path / "peer.jpg").quantization[0], (1, 8, 1, 8))
    blocks = np.pad(pixels[..., 0] - 128.0, ((0, 3), (0, 3)), mode="edge").reshape(5, 8, 6, 8)
    levels = fft.dctn(blocks, axes=(1, 3), norm="ortho") / steps
    restored = fft.idctn(np.rint(levels) * steps, axes=(1, 3), norm="ortho") + 128
    has_tie = (abs(levels % 1 - 0.5) < 1e-4).any(axis=(1, 3), keepdims=True) | np.zeros(blocks.shape, bool)
    sure = ~has_tie.reshape(40, 48)[:37, :45]

    got = filtered("dct8x8", pixels, tmp_path, f"--quality={quality}", "--step=blocks")[..., 0]
    assert sure.mean() > 0.8
    assert_rounds_to(got[sure], restored.reshape(40, 48)[:37, :45].clip(0, 255)[sure])


def test_linear_scaling(tmp_path):
    pixels = noise((25, 37, 4))
    expected = ndimage.zoom(pixels.astype(float), (62 / 25, 92 / 37, 1), order=1,
                            mode="nearest", grid_mode=True)
    got = filtered("imageScaling", pixels, tmp_path, "--scale=2.49", "--step=linear-buffer")
    assert_rounds_to(got, expected, slack=0.01)


@pytest.mark.parametrize("scale", [0.4, 2])
def test_cubic_scaling(scale, tmp_path):
    pixels = noise((25, 35, 1))
    size = int(35 * scale), int(25 * scale)
    expected = Image.fromarray(pixels[..., 0].astype(np.float32)).resize(size, Image.BICUBIC)
    inner = np.s_[3:-3, 3:-3]  # Pillow has another rule for the edges
    got = filtered("imageScaling", pixels, tmp_path, f"--scale={scale}", "--step=cubic")
    assert_rounds_to(got[inner], np.atleast_3d(expected).clip(0, 255)[inner], 0.01)


@pytest.mark.parametrize("name, least_psnr", [("ramp", 38), ("text", 48), ("dot", 48)])
def test_dds_opens_elsewhere(name, least_psnr, tmp_path):
    pixels = {"ramp": np.dstack([*np.mgrid[40:69, 0:105:3], np.full((29, 35), 200)]).astype(np.uint8),
              "text": noise((29, 35, 1), high=2).repeat(3, axis=2) * np.uint8(255),
              "dot": np.full((1, 1, 3), 77, np.uint8)}[name]
    source = save(pixels, tmp_path / "in.png")
    report = sample("dxtCompression", "--quick", "--step=cluster", f"--input={source}",
                    f"--output={tmp_path / 'out.dds'}", f"--preview={tmp_path / 'preview.png'}")
    texture = load(tmp_path / "out.dds")
    assert (texture[..., 3] == 255).all()
    np.testing.assert_array_equal(texture[..., :3], load(tmp_path / "preview.png"))
    with np.errstate(divide="ignore"):
        psnr = 10 * np.log10(255**2 / np.mean((texture[..., :3] - pixels)**2))
    assert psnr > least_psnr
    assert float(re.search(r"PSNR: (\S+)", report)[1]) == pytest.approx(psnr, abs=0.01)


def test_mandelbrot_set_has_its_known_area(tmp_path):
    sample("mandelbrot", "--quick", "--size=300", "--step=batched", f"--output={tmp_path / 'set.png'}")
    black = (load(tmp_path / "set.png") == 0).all(axis=2)
    assert black.sum() * (3.6 / 300)**2 == pytest.approx(1.5066, rel=0.02)


@pytest.mark.parametrize("height, width", [(1, 1), (9, 128), (10, 129), (11, 191)])
def test_life_on_a_torus(height, width, tmp_path):
    cells = noise((height, width), high=2)
    start = save(255 * cells[..., None], tmp_path / "start.png")
    sample("gameOfLife", "--quick", "--step=strips", f"--input={start}", "--frames=3", "--generations=2",
           f"--output={tmp_path / 'frames'}")
    frames = sorted((tmp_path / "frames").iterdir())
    assert [frame.name for frame in frames] == ["frame-0000.png", "frame-0001.png", "frame-0002.png"]
    for frame in map(load, frames):
        zoom = len(frame) // height
        np.testing.assert_array_equal(frame[::zoom, ::zoom, 0] == 255, cells)
        for _ in range(2):
            block = ndimage.uniform_filter(9.0 * cells, 3, mode="wrap").round()
            cells = ((block == 3) | ((block == 4) & (cells == 1))).astype(np.uint8)


def mesh_of(volume: np.ndarray, folder: pathlib.Path, *options: str) -> tuple:
    np.save(folder / "volume.npy", volume)
    sample("marchingCubes", "--quick", f"--input={folder / 'volume.npy'}",
           f"--output={folder / 'mesh.obj'}", *options)
    records = [line.split() for line in (folder / "mesh.obj").read_text().splitlines()]
    return (np.array([record[1:] for record in records if record[:1] == ["v"]], float),
            np.array([record[1:] for record in records if record[:1] == ["f"]], int) - 1)


def assert_closed_manifold(faces: np.ndarray) -> None:
    edges = collections.Counter((face[i - 1], face[i]) for face in faces.tolist() for i in range(3))
    assert all(count == 1 and edges[end, start] == 1 for (start, end), count in edges.items())


def test_marching_cubes_makes_a_sphere_that_faces_outwards(tmp_path):
    z, y, x = np.mgrid[:23, :25, :43]
    vertices, faces = mesh_of(-np.sqrt((x - 30)**2 + (y - 12)**2 + (z - 11)**2), tmp_path, "--level=-9.3")
    assert_closed_manifold(faces)
    assert len(vertices) - len(faces) / 2 == 2  # Euler's characteristic
    vertices -= (30, 12, 11)
    np.testing.assert_allclose(np.linalg.norm(vertices, axis=1), 9.3, atol=0.02)
    assert np.linalg.det(vertices[faces]).sum() / 6 == pytest.approx(4 / 3 * np.pi * 9.3**3, rel=0.01)


def test_marching_cubes_closes_all_256_cases(tmp_path):
    volume = np.pad(noise((14, 14, 62), high=2), 1)
    corners = np.lib.stride_tricks.sliding_window_view(volume, (2, 2, 2)).reshape(-1, 8)
    assert len(np.unique(corners, axis=0)) == 256
    assert_closed_manifold(mesh_of(volume, tmp_path)[1])


def test_marching_cubes_without_a_surface(tmp_path):
    assert [len(part) for part in mesh_of(np.ones((2, 2, 2)), tmp_path)] == [0, 0]


@pytest.mark.parametrize("name", ["marchingCubes", "volumeRender"])
@pytest.mark.parametrize("volume, cause", [(np.ones((4, 4)), "three axes"),
                                           (np.ones((1, 4, 4)), "at least 2"),
                                           (np.full((2, 2, 2), np.nan), "must be finite")])
def test_bad_volume(name, volume, cause, tmp_path):
    np.save(tmp_path / "volume.npy", volume)
    assert cause in sample(name, f"--input={tmp_path / 'volume.npy'}", status=2)


def test_volume_is_drawn_with_z_up_and_from_all_round(tmp_path):
    volume = np.zeros((16, 16, 16), np.int16)
    volume[12:15, 6:10, 12:15] = 900
    np.save(tmp_path / "volume.npy", volume)
    sample("volumeRender", "--quick", "--step=skipping", f"--input={tmp_path / 'volume.npy'}",
           "--width=60", "--frames=2", f"--output={tmp_path}")
    front, back = (ndimage.center_of_mass(load(tmp_path / f"frame-000{i}.png").sum(axis=2)) for i in (0, 1))
    assert front[0] < 17 and back[0] < 17
    assert back[1] < 26 and front[1] > 34


@pytest.mark.parametrize("name", ["nbody", "particles", "fdtd3d"])
def test_scenes_move(name, tmp_path):
    sample(name, "--quick", "--frames=2", f"--output={tmp_path}")
    assert (load(tmp_path / "frame-0000.png") != load(tmp_path / "frame-0001.png")).any()
    assert "--output=DIR" in sample(name, "--quick", "--frames=2", status=2)


def test_volume_check_allows_a_coarse_sampler_at_sharp_edges_but_no_worse(tmp_path):
    volume = np.zeros((16, 16, 16), np.int16)
    volume[12:15, 6:10, 12:15] = 900
    np.save(tmp_path / "volume.npy", volume)
    sdk = copy_sdk(tmp_path / "sdk", ["volumeRender"])
    kernel = sdk / "src/volumeRender/render.cl"
    exact, source = "position - convert_float3(low)", kernel.read_text()
    for levels, status in [(256, 0), (16, None)]:
        kernel.write_text(source.replace(exact, f"floor(({exact}) * {levels}) / {levels}"))
        run("make", "run", f"args=--quick --step=buffer --width=60 --input={tmp_path / 'volume.npy'}",
            cwd=kernel.parent, status=status)
