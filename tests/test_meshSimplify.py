"""meshSimplify and the OBJ reader, on files as modellers export them."""

import collections

import numpy as np
import pytest

from sdk import sample

Image = pytest.importorskip("PIL.Image")


def sheet(rows, columns, place, first=0):
    """Quads over a grid. Where the surface meets itself its vertices are repeated, as at a texture seam."""
    points = [place(i / rows, j / columns) for i in range(rows + 1) for j in range(columns + 1)]
    corners = [first + i * (columns + 1) + j for i in range(rows) for j in range(columns)]
    return np.round(points, 6), [(k, k + columns + 1, k + columns + 2, k + 1) for k in corners]


def torus(u, v):
    a, b = 2 * np.pi * u, 2 * np.pi * v
    return (2 + np.cos(b)) * np.cos(a), (2 + np.cos(b)) * np.sin(a), np.sin(b)


def globe(u, v):
    a, b = np.pi * u, 2 * np.pi * v
    return np.sin(a) * np.cos(b), np.sin(a) * np.sin(b), np.cos(a)


def hills(u, v):
    return u, v, 0.1 * np.sin(7 * u) * np.cos(9 * v)


def cube(cells):
    points, quads = [], []
    for axis in range(3):
        for place in (lambda u, v: np.roll((u, v, 1), axis), lambda u, v: np.roll((v, u, 0), axis)):
            side = sheet(cells, cells, place, len(points))
            points += list(side[0])
            quads += side[1]
    return np.array(points), quads


def as_obj(points, faces, corner="{}"):
    lines = ["v {!r} {!r} {!r}".format(*map(float, point)) for point in points]
    lines += ["f " + " ".join(corner.format(index + 1) for index in face) for face in faces]
    return "\n".join(lines) + "\n"


def simplify(folder, text, ratio, **settings):
    (folder / "model.obj").write_bytes(text.encode())
    return sample("meshSimplify", "--quick", "--input=model.obj", f"--ratio={ratio}", "--output=small.obj",
                  cwd=folder, **settings)


def read_result(folder):
    rows = [line.split() for line in (folder / "small.obj").read_text().splitlines()]
    points = np.array([row[1:] for row in rows if row[0] == "v"], float)
    faces = np.array([row[1:] for row in rows if row[0] == "f"], int) - 1
    corners = points[faces]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]) / 2
    return points, faces, corners.mean(1), normals


def border_edges(faces):
    sides = collections.Counter((face[k - 1], face[k]) for face in faces for k in range(3))
    assert set(sides.values()) == {1}, "an edge branches, or its triangles disagree on which side is out"
    return [side for side in sides if side[::-1] not in sides]


@pytest.mark.parametrize("ratio", [0.5, 0.1, 0.02])
def test_a_torus_stays_a_closed_torus(tmp_path, ratio):
    simplify(tmp_path, as_obj(*sheet(80, 40, torus)), ratio)
    points, faces, centres, normals = read_result(tmp_path)
    assert len(faces) == round(6400 * ratio)
    assert not border_edges(faces) and len(faces) == 2 * len(points)
    outward = centres - 2 * centres * (1, 1, 0) / np.hypot(*centres.T[:2])[:, None]
    assert np.all(np.sum(normals * outward, 1) > 0)
    error_of_input = 0.005
    assert np.abs(np.linalg.norm(outward, axis=1) - 1).max() < error_of_input + 25 / len(faces)


def test_reports_the_true_distance_and_draws(tmp_path):
    output = simplify(tmp_path, as_obj(*sheet(60, 120, globe)), 0.02)  # its poles have empty triangles
    points, faces, _, normals = read_result(tmp_path)
    assert not border_edges(faces) and len(faces) == 2 * len(points) - 4
    spots = np.random.default_rng(0).dirichlet((1, 1, 1), 50) @ points[faces]
    squares = np.mean((np.linalg.norm(spots, axis=2) - 1) ** 2, 1)
    rms = np.sqrt(np.average(squares, weights=np.linalg.norm(normals, axis=1)))
    reported = float(output.split("diagonal: ")[1].split("%")[0])
    assert reported == pytest.approx(100 * rms / np.sqrt(12), rel=0.15)
    before, after = np.hsplit(np.asarray(Image.open(tmp_path / "small.obj.png"), float), 2)
    assert min(before.std(), after.std(), (before - after).std()) > 10


def test_a_cube_keeps_its_corners(tmp_path):
    simplify(tmp_path, as_obj(*cube(10)), 0.01)
    points, faces, _, _ = read_result(tmp_path)
    assert len(faces) == 12
    np.testing.assert_allclose(points, np.round(points), atol=1e-3)


@pytest.mark.parametrize("scale, offset", [(1, 0), (1e-12, 0), (1e12, 0), (1, 5e6)])
def test_a_terrain_keeps_its_border_in_any_unit_and_place(tmp_path, scale, offset):
    points, quads = sheet(40, 40, hills)
    simplify(tmp_path, as_obj(points * scale + offset, quads), 0.1)
    points, faces, _, normals = read_result(tmp_path)
    points = (points - offset) / scale
    assert len(faces) in (319, 320)
    assert np.all(normals[:, 2] > 0) and normals[:, 2].sum() / scale**2 == pytest.approx(1, abs=0.005)
    assert np.all(np.abs(points[np.ravel(border_edges(faces)), :2] - 0.5).max(1) > 0.497)
    np.testing.assert_allclose(points[:, 2], hills(*points.T[:2])[2], atol=0.01)


def test_stops_where_the_surface_would_vanish(tmp_path):
    assert "any further collapse" in simplify(tmp_path, as_obj(*cube(2)), 0.001)
    _, faces, _, _ = read_result(tmp_path)
    assert len(faces) >= 4 and not border_edges(faces)


def test_survives_a_messy_model(tmp_path):
    points, faces = sheet(30, 30, hills)
    points = np.vstack([points, (0.5, 0.5, 1), (9, 9, 9), (points[0] + points[1]) / 2])
    fin, twice, line, repeated = (400, 401, 961), (7, 7, 8), (0, 1, 963), faces[5]
    output = simplify(tmp_path, as_obj(points, [*faces, fin, twice, line, repeated]), 0.2)
    assert "dropping 3 empty or repeated" in output
    assert len(read_result(tmp_path)[1]) in (359, 360)


def test_holes_that_touch_stay_open(tmp_path):
    points, quads = sheet(30, 30, hills)
    chance = np.random.default_rng(0)
    kept = [quad for quad in quads if chance.random() > 0.15]
    simplify(tmp_path, as_obj(points, kept), 0.01)
    points, faces, _, _ = read_result(tmp_path)
    edges = (3 * len(faces) + len(border_edges(faces))) // 2
    edges_before = len({frozenset((quad[k - 1], quad[k])) for quad in kept for k in range(4)})
    assert len(points) - edges + len(faces) == len(np.unique(kept)) - edges_before + len(kept)


def test_every_spelling_gives_the_same_result(tmp_path):
    points, quads = sheet(8, 8, hills)
    clean = as_obj(points, quads)
    results = set()
    for text in [
        clean,
        ("\ufeff# C:\\models\\\nmtllib missing.mtl\no hill\nusemtl a\ns 1\n" + clean).replace("\n", "\r\n"),
        "vt 0 0\nvn 0 0 1\nl 1 2\n" + as_obj(points, quads, "{}/1/1"),
        as_obj(points, quads, "{}//1").replace(" ", "\xa0 \t").replace("\n", " # note\n").rstrip(),
        as_obj(points, np.array(quads) - len(points) - 1),
        clean.replace("\nv ", " 0.5 0.5 0.5\nv ").replace("\nf ", "\nf \\\n"),
    ]:
        simplify(tmp_path, text, 0.5)
        results.add((tmp_path / "small.obj").read_text())
    assert len(results) == 1


@pytest.mark.parametrize("start", range(8))
def test_a_concave_face_is_cut_inside_its_outline(tmp_path, start):
    outline = [(0, 0), (3, 0), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3)]
    simplify(tmp_path, as_obj([(x, 0, y) for x, y in outline], [np.roll(range(8), start)]), 1)
    areas = -read_result(tmp_path)[3][:, 1]
    assert np.all(areas > 0) and areas.sum() == 7


@pytest.mark.parametrize("ending, message", [
    ("f 1 2 4", "model.obj:5: the face uses vertex 4, but the file has 3"),
    ("f 1 \\\n2 3\nf 0 1 2", "model.obj:7: the face uses vertex 0"),
    ("f -1 -2 -4", "model.obj:5: the face uses vertex -4"),
    ("f 1 2", "model.obj:5: a face needs from 3"),
    ("f 1 2 x", 'model.obj:5: "x" is not the number of a vertex'),
    ("f 1 2 4294967299", 'model.obj:5: "4294967299" is not the number of a vertex'),
    ("v 1 2", "model.obj:5: a vertex needs x, y and z"),
    ("v", "model.obj:5: a vertex needs x, y and z"),
    ("v 1,5 2 3", 'model.obj:5: "1,5" is not a number; OBJ has decimal points'),
    ("v 1 nan 3", 'model.obj:5: "nan" is not a number'),
    ("v 1 1e99 3", "model.obj:5: 1e99 is too large"),
    ("", "model.obj: it has no faces"),
    ("f 1 1 2", "model.obj: no face has three different vertices"),
])
def test_names_the_line_and_the_cause(tmp_path, ending, message):
    assert message in simplify(tmp_path, "v 0 0 0\nv 1 0 0\n\nv 0 1 0\n" + ending, 0.5, status=2)
    assert not (tmp_path / "small.obj").exists()
