"""STL and PLY, in and out, through meshSimplify with a ratio of 1, which changes nothing."""

import struct

import numpy as np
import pytest

from sdk import sample

POINTS = np.array([(0, 0, 0), (2, 0, 0), (2, 1.5, 0), (0, 1.5, 0), (1, 0.75, 3)], float)
TRIANGLES = [(0, 1, 4), (1, 2, 4), (2, 3, 4), (3, 0, 4), (3, 2, 1), (3, 1, 0)]
WITH_A_QUAD = [*TRIANGLES[:4], (3, 2, 1, 0)]
VOLUME = 3
STL_ROW = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])


def binary_stl(comment=b"", count=len(TRIANGLES), points=POINTS):
    rows = np.zeros(len(TRIANGLES), STL_ROW)
    rows["corners"] = points[np.array(TRIANGLES)]
    rows["corners"][0, 0] *= -1  # minus zero
    return struct.pack("<80sI", comment, count) + rows.tobytes()


def text_stl(faces=TRIANGLES, normal="0 0 1"):
    loops = ["".join("  vertex {:e} {:e} {:e}\n".format(*POINTS[k]) for k in face) for face in faces]
    facets = "".join(f"facet normal {normal}\n outer loop\n{loop} endloop\nendfacet\n" for loop in loops)
    return f"solid my part\n{facets}endsolid my part\n".encode()


def ply(form, faces=WITH_A_QUAD, points=POINTS):
    """With more than a mesh needs, as scanners write it."""
    header = (f"ply\nformat {form} 1.0\ncomment not end_header\nelement vertex {len(points)}\n"
              "property uchar red\nproperty float64 x\nproperty double y\nproperty double z\n"
              f"property float nx\nelement face {len(faces)}\nproperty list uchar uint vertex_index\n"
              "property list int short uv\nelement camera 1\nproperty float view_px\nend_header\n")
    rows = [("Bdddf", 10, *point, np.nan) for point in points.tolist()]
    rows += [(f"B{len(face)}Iihh", len(face), *face, 2, 7, 7) for face in faces] + [("f", 1.5)]
    if form == "ascii":
        return (header + "".join(" ".join(map(str, row[1:])) + "\n" for row in rows)).encode()
    order = ">" if "big" in form else "<"
    return header.encode() + b"".join(struct.pack(order + row[0], *row[1:]) for row in rows)


def convert(folder, data, output, *options, name="model", status=0):
    (folder / name).write_bytes(data)
    return sample("meshSimplify", "--quick", "--ratio=1", f"--input={name}", f"--output={output}",
                  "--picture=/dev/null", *options, cwd=folder, status=status)


def corners_in(path):
    """Reads what clkit writes."""
    data = path.read_bytes()
    rows = [line.split() for line in data.splitlines()]
    if data.startswith(b"solid"):
        return np.array([row[1:] for row in rows if row[0] == b"vertex"], float).reshape(-1, 3, 3)
    if not data.startswith(b"ply"):
        triangles = np.frombuffer(data, STL_ROW, offset=84)
        assert struct.unpack_from("<I", data, 80) == (len(triangles),)
        normals = np.cross(*np.diff(triangles["corners"], axis=1).swapaxes(0, 1))
        np.testing.assert_allclose(triangles["normal"], normals / np.linalg.norm(normals, axis=1)[:, None])
        return triangles["corners"].astype(float)
    count, body = int(rows[2][2]), data.split(b"end_header\n")[1]
    if rows[1][1] == b"ascii":
        values = np.array(body.split(), float)
        return values[:3 * count].reshape(-1, 3)[values[3 * count:].reshape(-1, 4)[:, 1:].astype(int)]
    points = np.frombuffer(body, {b"float": "<3f4", b"double": "<3f8"}[rows[3][1]], count)
    return points[np.frombuffer(body, "u1,<3i4", offset=points.nbytes)["f1"]].astype(float)


def assert_is_the_pyramid(corners):
    assert len(corners) == 6 and set(map(tuple, corners.reshape(-1, 3))) == set(map(tuple, POINTS))
    assert np.linalg.det(corners + 1).sum() / 6 == pytest.approx(VOLUME)


GOOD = {
    "binary stl": binary_stl(),
    "binary stl that starts as text does": binary_stl(b"solid from SolidWorks".ljust(80)),
    "binary stl without its count": binary_stl(b"solid", count=0),
    "text stl": text_stl(),
    "text stl from Windows": b"\xef\xbb\xbf" + text_stl(normal="-1.#IND 0 0").upper().replace(b"\n", b"\r\n"),
    "two solids": text_stl(TRIANGLES[:2]) + text_stl(WITH_A_QUAD[2:]),
    "text ply": ply("ascii"),
    "text ply from Windows": b"\xef\xbb\xbf" + ply("ascii").replace(b"\n", b" \r\n\r\n"),
    "text ply from a web page": ply("ascii").replace(b" ", "\xa0".encode()),
    "little-endian ply": ply("binary_little_endian"),
    "big-endian ply": ply("binary_big_endian").replace(b"\nend_header\n", b"\r\nend_header\r\n"),
}


@pytest.mark.parametrize("kind", GOOD)
def test_reads_and_welds(tmp_path, kind):
    report = convert(tmp_path, GOOD[kind], "out.ply")
    assert "Input: 6 triangles, 5 vertices" in report and "joining" not in report
    assert_is_the_pyramid(corners_in(tmp_path / "out.ply"))


@pytest.mark.parametrize("output, options, start", [
    ("out.STL", [], b"binary"), ("out.stl", ["--ascii"], b"solid"),
    ("out.ply", [], b"ply\nformat binary"), ("out.ply", ["--ascii"], b"ply\nformat ascii")])
def test_writes_what_the_name_says_and_keeps_map_coordinates(tmp_path, output, options, start):
    offset = 0 if start == b"binary" else 2**26
    convert(tmp_path, ply("ascii", points=POINTS + offset), output, *options)
    assert (tmp_path / output).read_bytes().startswith(start)
    assert_is_the_pyramid(corners_in(tmp_path / output) - offset)


def test_says_when_binary_stl_loses_digits(tmp_path):
    assert "moves vertices by up to 3" in convert(tmp_path, ply("ascii", points=POINTS + 2**26), "out.stl")


BAD = {
    "short binary stl": (binary_stl()[:-1], "model.stl: the file is cut short: it holds 5 of its 6"),
    "nan in binary stl": (binary_stl(points=POINTS * np.nan), "triangle 1: nan cannot be a coordinate"),
    "short text stl": (text_stl().rsplit(b"facet normal", 1)[0], 'cut short: "endsolid" is missing'),
    "decimal comma": (text_stl().replace(b"1.5", b"1,5"), 'model.stl:12: "1,500000e+00" is not a number'),
    "colour codes": (b"\x1b[1m" + text_stl(), r'model.stl:1: expected "facet", not "\x1b[1msolid"'),
    "empty solid": (text_stl([]), "it has no faces"),
    "point cloud": (ply("ascii", []), "a point cloud"),
    "short binary ply": (ply("binary_little_endian")[:-9], "face 5 of 5: the file is cut short"),
    "wrong vertex": (ply("ascii", [(0, 1, 5)]), "model.stl:21: face 1 of 1: the face uses vertex 5"),
    "undeclared value": (ply("ascii").replace(b"property float nx\n", b""), "more values than the header"),
    "undeclared row": (ply("ascii") + b"1 2 3\n", "more rows than the header"),
    "huge count": (ply("ascii").replace(b"vertex 5", b"vertex 4000000000"), "lists more than it can hold"),
    "glb": (b"glTF\2\0\0\0" + bytes(99), "this is a glTF model, not an OBJ, STL or PLY file"),
    "gltf": (b'{"asset": {"version": "2.0"}}', "such as glTF"),
    "utf-16": (text_stl().decode().encode("utf-16"), "UTF-16"),
}


@pytest.mark.parametrize("kind", BAD)
def test_names_the_place_and_the_cause(tmp_path, kind):
    data, cause = BAD[kind]
    assert cause in convert(tmp_path, data, "out.ply", name="model.stl", status=2)
    assert not (tmp_path / "out.ply").exists()


@pytest.mark.parametrize("start", [b"v 0 0 0\n" * 40000, text_stl(), ply("binary_big_endian")],
                         ids=["obj", "stl", "ply"])
def test_refuses_a_file_past_the_limit(tmp_path, start):
    with open(tmp_path / "model", "wb") as file:
        file.write(start)
        file.truncate(2**31)
    assert "smaller than 2 GiB" in sample("meshSimplify", "--input=model", cwd=tmp_path, status=2)


@pytest.mark.parametrize("shape", ["fan", "crossing"])
def test_long_and_crossing_triangles_are_measured_and_drawn(tmp_path, shape):
    count = 10000
    angles = np.linspace(0, 2 * np.pi, count, endpoint=False)
    points = np.vstack([np.c_[np.cos(angles), np.sin(angles), 0 * angles], (0, 0, 1)])
    faces = [(k, (k + 1) % count, count) for k in range(count)]
    if shape == "crossing":
        points, faces = np.random.default_rng(0).random((3 * count, 3)), np.arange(3 * count).reshape(-1, 3)
    report = convert(tmp_path, ply("binary_little_endian", faces, points), "out.ply", "--picture=out.pgm")
    assert float(report.split("RMS, ")[1].split("%")[0]) < 1e-3
    before, after = np.hsplit(np.fromfile(tmp_path / "out.pgm", np.uint8)[-640 * 1280:].reshape(640, -1), 2)
    assert 0.5 < np.mean(before < 255) < 0.8 and np.mean(before == after) > 0.999
