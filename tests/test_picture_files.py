"""Reading the pictures that users have, and refusing damaged ones. Pillow is the independent reader."""

import io
import pathlib
import struct
import sys
import zlib

import numpy as np
import pytest

from sdk import BIN, run, sample

Image = pytest.importorskip("PIL.Image")
ImageOps = pytest.importorskip("PIL.ImageOps")

NOISE = np.random.default_rng(1).integers(0, 256, (21, 35, 4), dtype=np.uint8)
# JPEG decoders may interpolate colour differently, which shows little on a smooth picture.
SMOOTH = np.dstack([*np.mgrid[0:189:9, 0:210:6], np.full((21, 35), 90)]).astype(np.uint8)


def copy_through_sample(data: bytes, folder: pathlib.Path, status: int = 0) -> str:
    (folder / "my photo").write_bytes(data)
    return sample("boxFilter", "--quick", "--radius=0", "--step=sliding", f"--input={folder / 'my photo'}",
                  f"--output={folder / 'out.png'}", status=status)


def read_by_sample(data: bytes, folder: pathlib.Path) -> np.ndarray:
    copy_through_sample(data, folder)
    return np.asarray(Image.open(folder / "out.png")).astype(int)


def encoded(pixels: np.ndarray, kind: str, mode: str = "RGB", **settings: object) -> bytes:
    picture = Image.fromarray(pixels)
    stream = io.BytesIO()
    converted = picture.convert("RGB").quantize(16) if mode == "P" else picture.convert(mode)
    converted.save(stream, kind, **settings)
    return stream.getvalue()


def png(width: int, height: int, depth: int, colour_type: int, rows: bytes, interlace: int = 0) -> bytes:
    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = struct.pack(">IIBBBBB", width, height, depth, colour_type, 0, 0, interlace)
    chunks = [b"IHDR" + header, b"IDAT" + zlib.compress(rows), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, chunks))


@pytest.mark.parametrize("kind, mode, read_as, settings", [
    ("PNG", "L", "L", {}), ("PNG", "LA", "LA", {}), ("PNG", "RGB", "RGB", {}), ("PNG", "RGBA", "RGBA", {}),
    ("PNG", "1", "L", {}), ("PNG", "P", "RGB", {}), ("PNG", "P", "RGBA", {"transparency": 3}),
    ("PNG", "L", "LA", {"transparency": 128}),
    ("BMP", "RGB", "RGB", {}), ("BMP", "P", "RGB", {}), ("PPM", "L", "L", {}), ("PPM", "RGB", "RGB", {})])
def test_lossless_formats(kind, mode, read_as, settings, tmp_path):
    data = encoded(NOISE, kind, mode, **settings)
    expected = Image.open(io.BytesIO(data)).convert(read_as)
    np.testing.assert_array_equal(read_by_sample(data, tmp_path), expected)


@pytest.mark.parametrize("mode, settings",
                         [("RGB", {}), ("RGB", {"progressive": True}), ("L", {}), ("CMYK", {})])
def test_jpeg(mode, settings, tmp_path):
    data = encoded(SMOOTH, "JPEG", mode, quality=95, **settings)
    expected = Image.open(io.BytesIO(data)).convert("L" if mode == "L" else "RGB")
    np.testing.assert_allclose(read_by_sample(data, tmp_path), expected, atol=3)


def test_interlaced_png(tmp_path):
    passes = [NOISE[::8, ::8], NOISE[::8, 4::8], NOISE[4::8, ::4], NOISE[::4, 2::4], NOISE[2::4, ::2],
              NOISE[::2, 1::2], NOISE[1::2]]
    rows = b"".join(b"\0" + row.tobytes() for part in passes for row in part)
    np.testing.assert_array_equal(read_by_sample(png(35, 21, 8, 6, rows, interlace=1), tmp_path), NOISE)


def jpeg_with_restarts(markers: list) -> bytes:
    """Ten blocks in a row, if there are nine markers between them."""
    head, scan = encoded(NOISE[:8, :8], "JPEG", "L")[:-2].split(b"\xff\xda")
    head = head.replace(struct.pack(">BHH", 8, 8, 8), struct.pack(">BHH", 8, 8, 80))
    blocks = b"".join(bytes([0xff, 0xd0 + marker % 8]) + scan[8:] for marker in markers)
    return head + b"\xff\xdd\x00\x04\x00\x01\xff\xda" + scan + blocks + b"\xff\xd9"


def test_jpeg_as_cameras_write_it(tmp_path):
    data = jpeg_with_restarts(range(9)) + b"a film that a phone appended"
    np.testing.assert_allclose(read_by_sample(data, tmp_path), Image.open(io.BytesIO(data)), atol=3)


def test_50_megapixels(tmp_path):
    photo = tmp_path / "large.jpg"
    Image.fromarray(NOISE[..., 0]).resize((8661, 5775)).save(photo)
    report = sample("boxFilter", "--quick", "--radius=0", "--step=sliding", f"--input={photo}")
    assert f"{8661 * 5775} values, exact" in report


@pytest.mark.parametrize("kind, orientation", [*(("JPEG", k) for k in range(2, 9)), ("PNG", 6)])
def test_photos_are_turned_upright(kind, orientation, tmp_path):
    exif = Image.Exif()
    exif[0x112] = orientation
    data = encoded(SMOOTH, kind, quality=95, exif=exif.tobytes())
    expected = ImageOps.exif_transpose(Image.open(io.BytesIO(data)))
    np.testing.assert_allclose(read_by_sample(data, tmp_path), expected, atol=3)


def test_png_is_turned_as_its_xmp_says(tmp_path):
    notes = pytest.importorskip("PIL.PngImagePlugin").PngInfo()
    notes.add_itxt("XML:com.adobe.xmp", '<rdf:Description tiff:Orientation="8"/>')
    data = encoded(SMOOTH, "PNG", pnginfo=notes)
    np.testing.assert_array_equal(read_by_sample(data, tmp_path), np.rot90(SMOOTH))


def test_webcam_jpeg_without_huffman_tables(tmp_path):
    whole = encoded(NOISE, "JPEG", subsampling="4:2:2")
    bare = whole[:whole.index(b"\xff\xc4")] + whole[whole.index(b"\xff\xda"):]
    np.testing.assert_array_equal(read_by_sample(bare, tmp_path), read_by_sample(whole, tmp_path))


def bmp(bits: int, rows: bytes, compression: int = 0, colours: int = 0, masks: tuple = (), size: int = 40,
        height: int = 3) -> bytes:
    """5 pixels wide."""
    header = struct.pack(f"<IiiHHI12xI4x{len(masks)}I", size, 5, height, 1, bits, compression, colours,
                         *masks)
    if size == 12:
        header = struct.pack("<IHHHH", size, 5, height, 1, bits)
    header = header.ljust(size, b"\0") + BYTES[-colours * (3 if size == 12 else 4):][:4 * colours]
    return b"BM" + struct.pack("<8xI", 14 + len(header)) + header + rows


BYTES = NOISE.tobytes()
BMPS = {
    "runs of 8": bmp(8, bytes.fromhex("0507 0000  0003 01020300 0209 0000  0104 0405 0001"), 1, 256),
    "runs of 4": bmp(4, bytes.fromhex("0512 0000  0004 3456 0170 0000  0589 0000 0001"), 2, 16),
    "needless palette": bmp(24, BYTES[:48], colours=256),
    "spare byte": bmp(32, BYTES[:60]),
    "spare byte, long header": bmp(32, BYTES[:60], size=124, masks=(0xff0000, 0xff00, 0xff, 0xff000000)),
    "spare byte first": bmp(32, BYTES[:60], 3, masks=(0xff000000, 0xff0000, 0xff00)),
    "alpha": bmp(32, BYTES[:60], 3, size=108, masks=(0xff0000, 0xff00, 0xff, 0xff000000)),
    "555": bmp(16, BYTES[:36]),
    "565 from the top": bmp(16, BYTES[:36], 3, masks=(0xf800, 0x7e0, 0x1f), height=-3),
    "1 bit": bmp(1, BYTES[:12], colours=2),
    "OS/2": bmp(4, BYTES[:12], colours=16, size=12),
}


@pytest.mark.parametrize("kind", BMPS)
def test_bmp(kind, tmp_path):
    expected = Image.open(io.BytesIO(BMPS[kind])).convert("RGBA" if kind == "alpha" else "RGB")
    np.testing.assert_array_equal(read_by_sample(BMPS[kind], tmp_path), expected)


def test_bmp_runs_that_skip_pixels_leave_the_first_colour(tmp_path):
    data = bmp(8, bytes.fromhex("0101 0002 0201 0003 02030400 0001"), 1, 5)
    palette = np.frombuffer(data, np.uint8, 20, 54).reshape(5, 4)[:, 2::-1]
    expected = palette[[[0, 0, 0, 0, 0], [0, 0, 0, 2, 3], [1, 0, 0, 0, 0]], :]
    np.testing.assert_array_equal(read_by_sample(data, tmp_path), expected)


@pytest.mark.parametrize("name, kind, mode", [
    ("o.JPG", "JPEG", "RGB"), ("o.bmp", "BMP", "RGBA"), ("o.ppm", "PPM", "RGB"), ("o.pgm", "PPM", "L"),
    ("o", "PNG", "RGBA")])
def test_an_output_has_the_format_of_its_name(name, kind, mode, tmp_path):
    original = Image.fromarray(np.dstack([SMOOTH, NOISE[..., 0]]))
    original.save(tmp_path / "in.png")
    report = sample("boxFilter", "--quick", "--radius=0", "--step=sliding", "--input=in.png",
                    f"--output={name}", cwd=tmp_path)
    written = Image.open(tmp_path / name)
    assert (written.format, written.mode) == (kind, mode)
    assert ("cannot hold alpha" in report) == (mode != "RGBA")
    np.testing.assert_allclose(np.asarray(written, int), original.convert(mode),
                               atol={"o.JPG": 5, "o.pgm": 1}.get(name, 0))


@pytest.mark.parametrize("name, option", [
    ("boxFilter", "--output=o.gif"), ("mandelbrot", "--output=o.tif"), ("dxtCompression", "--output=o.png"),
    ("meshSimplify", "--output=o.glb"), ("meshSimplify", "--picture=o.svg"),
    ("marchingCubes", "--output=o.png")])
def test_an_unknown_ending_is_refused_before_any_work(name, option, tmp_path):
    report = sample(name, "--quick", option, cwd=tmp_path, status=2)
    assert f"a {option[-4:]} file cannot be written" in report and len(report.splitlines()) <= 3
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("kind", ["png", "ppm"])
def test_16_bits_are_rounded_with_a_notice(kind, tmp_path):
    values = np.random.default_rng(2).integers(0, 65536, (21, 35, 3)).astype(">u2")
    data = (png(35, 21, 16, 2, b"".join(b"\0" + row.tobytes() for row in values)) if kind == "png"
            else b"P6 35 21 65535\n" + values.tobytes())
    assert "rounded to 8" in copy_through_sample(data, tmp_path)
    np.testing.assert_array_equal(Image.open(tmp_path / "out.png"), np.rint(values / 257))


@pytest.mark.parametrize("data", [
    b"P2\n# made by hand\n3 1\n15\n0 2 15\n", b"\xef\xbb\xbfP2\r\n3 1\r\n15\r\n0 2\r\n15",
    b"P5 3 1 15\n\x00\x02\x0f", b"P5\r\n3 1\r\n255\r\n\x00\x22\xff"])
def test_pgm_as_people_write_it(data, tmp_path):
    assert read_by_sample(data, tmp_path).tolist() == [[0, 34, 255]]


def flip_a_bit(data: bytes) -> bytes:
    return data[:100] + bytes([data[100] ^ 1]) + data[101:]


JPEG, PROGRESSIVE = encoded(NOISE, "JPEG"), encoded(NOISE, "JPEG", progressive=True)
DAMAGED = {
    "empty": (b"", "is empty"),
    "text": (b"hello\n", "not a PNG, JPEG"),
    "gif": (encoded(NOISE, "GIF", "P"), "this is a GIF picture, not a PNG, JPEG"),
    "tiff": (encoded(NOISE, "TIFF"), "a TIFF picture"),
    "webp": (b"RIFF\x24\0\0\0WEBPVP8 ", "a WebP picture"),
    "flipped bit": (flip_a_bit(encoded(NOISE, "PNG")), "wrong checksum"),
    "missing rows": (png(35, 21, 8, 0, bytes(100)), "damaged"),
    "jpeg with a hole": (JPEG[:-200] + JPEG[-50:], "pixels are missing"),
    "progressive jpeg with a hole": (PROGRESSIVE[:-20] + PROGRESSIVE[-2:], "pixels are missing"),
    "jpeg without a scan": (JPEG.split(b"\xff\xda")[0] + JPEG[-2:], "pixels are missing"),
    "jpeg that skips a restart": (jpeg_with_restarts([0, *range(2, 10)]), "pixels are missing"),
    "arithmetic jpeg": (JPEG.replace(b"\xff\xc0", b"\xff\xc9"), "arithmetic"),
    "bmp around a png": (bmp(0, encoded(NOISE, "PNG"), 5), "compression 5 cannot be read"),
    "short runs": (BMPS["runs of 8"][:-6], "cut short"),
    "huge png": (png(30000, 30000, 8, 0, bytes(100)), "not 30000x30000"),
    "huge pgm": (b"P5 100000 100000 255\n", "not 100000x100000"),
    "no pixels": (b"P5 0 0 255\n", "not 0x0"),
    "too bright": (b"P2 1 1 15 16", "above its maximum"),
    "too many values": (b"P2 1 1 15 1 2 3", "more values"),
    "fraction": (b"P2 1 1 15 1.5", "whole number"),
    **{f"short {kind}": (encoded(NOISE, kind)[:-90], "cut short") for kind in ("PNG", "JPEG", "BMP", "PPM")},
}


@pytest.mark.parametrize("damage", DAMAGED)
def test_damaged_file_names_the_cause_and_loses_nothing(damage, tmp_path):
    data, cause = DAMAGED[damage]
    (tmp_path / "out.png").write_text("an earlier result")
    report = copy_through_sample(data, tmp_path, status=2)
    assert "my photo: " in report and cause in report
    assert (tmp_path / "out.png").read_text() == "an earlier result"


@pytest.mark.parametrize("start, cause", [
    (b"P5 30000 30000 255\n", "not 30000x30000"), (b"P6 16000 16000 65535\n", "cut short"),
    (png(30000, 30000, 8, 0, b""), "not 30000x30000"), (bmp(8, b"", height=2**27), "not 5x134217728"),
    (JPEG.replace(struct.pack(">BHH", 8, 21, 35), struct.pack(">BHH", 8, 30000, 30000)), "not 30000x30000"),
    (b"\0\0\0\x20ftypisom", "an MP4 video")], ids=["pgm", "ppm", "png", "bmp", "jpeg", "mp4"])
def test_900_megabytes_are_refused_unread(start, cause, tmp_path):
    with open(tmp_path / "large", "wb") as file:
        file.write(start)
        file.truncate(900_000_000)
    assert cause in sample("boxFilter", "--input=large", cwd=tmp_path, status=2)
    most_kibibytes = run(sys.executable, "-c", "import os, sys; print(os.wait4(os.spawnv(os.P_NOWAIT, "
                         "sys.argv[1], sys.argv[1:]), 0)[2].ru_maxrss)", BIN / "boxFilter", "--input=large",
                         cwd=tmp_path).split()[-1]
    assert int(most_kibibytes) < 600_000
