"""neuralNet, on arrays as NumPy users save them."""

import gzip
import re
import struct
from xml.etree import ElementTree

import numpy as np
import pytest

from sdk import sample

LABELS = np.array([-1, 7, 2024])


def net(folder, *options, **settings):
    return sample("neuralNet", "--quick", "--input=x.npy", *options, cwd=folder, **settings)


def held_out_accuracy(output):
    return float(re.search(r"\nheld-out accuracy: (\d\.\d\d\d)\nPASSED\n$", output)[1])


def rings(count=900):
    """Three rings, sorted by class, which no straight line parts. The features differ wildly in scale."""
    chance = np.random.default_rng(5)
    ring = np.arange(count) * 3 // count
    angle, radius = chance.uniform(0, 2 * np.pi, count), 1 + ring + chance.normal(0, 0.1, count)
    features = [1000 * radius * np.cos(angle) + 5e4, radius * np.sin(angle) / 1000, np.ones(count)]
    return np.stack(features, 1), ring


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    x, ring = rings()
    np.save(folder / "x.npy", np.asfortranarray(x))
    np.save(folder / "y.npy", LABELS[ring])
    return folder, net(folder, "--labels=y.npy", "--hidden=32,17", "--epochs=40", "--rate=0.01", "--save=net",
                       "--output=guesses.npy", "--plot=loss.svg")


def test_learns_and_plots(trained):
    folder, output = trained
    assert held_out_accuracy(output) > 0.97
    assert np.mean(np.load(folder / "guesses.npy") == np.load(folder / "y.npy")) > 0.97
    assert len(list(ElementTree.parse(folder / "loss.svg").iter("{http://www.w3.org/2000/svg}polyline"))) == 2


def test_a_loaded_network_predicts_the_same(trained):
    folder, _ = trained
    net(folder, "--load=net", "--output=again.npy")
    np.testing.assert_array_equal(np.load(folder / "again.npy"), np.load(folder / "guesses.npy"))


def test_the_saved_file_is_as_the_readme_describes(trained):
    folder, _ = trained
    saved = (folder / "net").read_bytes()
    assert struct.unpack_from("<8s6I3q", saved) == (b"clkitMLP", 1, 4, 3, 32, 17, 3, *LABELS)
    means, scales, weights = np.split(np.frombuffer(saved[56:-8], "<f4"), [3, 6])
    units = (np.load(folder / "x.npy") - means) * scales
    for width in (32, 17, 3):
        matrix, weights = np.split(weights, [(units.shape[1] + 1) * width])
        scores = np.c_[units, np.ones(len(units))] @ matrix.reshape(-1, width)
        units = np.maximum(scores, 0)
    np.testing.assert_array_equal(LABELS[scores.argmax(1)], np.load(folder / "guesses.npy"))


@pytest.mark.parametrize("damage, message", [
    (lambda saved: saved[:200], "it is cut short"),
    (lambda saved: saved[:8] + b"\2" + saved[9:], "it has format version 2"),
    (lambda saved: saved[:20] + b"\xff" * 4 + saved[24:], "it is damaged"),
    (lambda saved: saved[:99] + bytes([saved[99] ^ 1]) + saved[100:], "it is damaged"),
    (lambda saved: b"\x93NUMPY" + saved, "this is not a network"),
])
def test_refuses_a_damaged_network(trained, damage, message):
    folder, _ = trained
    (folder / "broken").write_bytes(damage((folder / "net").read_bytes()))
    assert f"broken: {message}" in net(folder, "--load=broken", status=2)


def test_refuses_a_network_for_other_features(trained, tmp_path):
    np.save(tmp_path / "x.npy", np.zeros((4, 5)))
    assert "takes 3 features, but the input has 5" in net(tmp_path, f"--load={trained[0] / 'net'}", status=2)


def test_every_form_of_the_same_data_trains_alike(tmp_path):
    chance = np.random.default_rng(1)
    pictures, classes = chance.integers(0, 256, (60, 4, 5), np.uint8), chance.integers(0, 3, 60)
    saved = set()
    for x, y in [(pictures, classes.astype(np.uint8)),
                 (pictures.reshape(60, 20).astype(">f8"), classes[:, None] * 1.0),
                 (pictures.astype(np.float16), np.eye(3, dtype=bool)[classes])]:
        np.save(tmp_path / "x.npy", x)
        np.save(tmp_path / "y.npy", y)
        net(tmp_path, "--labels=y.npy", "--save=net")
        saved.add((tmp_path / "net").read_bytes())
    (tmp_path / "x.gz").write_bytes(gzip.compress(struct.pack(">4I", 0x803, 60, 4, 5) + pictures.tobytes()))
    (tmp_path / "y").write_bytes(struct.pack(">2I60B", 0x801, 60, *classes))
    np.savetxt(tmp_path / "all.csv", np.c_[classes, pictures.reshape(60, 20)], "%d", ",")
    for x, y in ("x.gz", "y"), ("all.csv:2-", "all.csv:1"):
        net(tmp_path, f"--input={x}", f"--labels={y}", "--save=net")
        saved.add((tmp_path / "net").read_bytes())
    assert len(saved) == 1


def test_held_out_rows_are_not_trained_on(tmp_path):
    chance = np.random.default_rng(2)
    np.save(tmp_path / "x.npy", chance.normal(size=(400, 40)))
    np.save(tmp_path / "y.npy", chance.integers(0, 4, 400))
    output = net(tmp_path, "--labels=y.npy", "--hidden=64", "--epochs=60", "--rate=0.01")
    assert float(re.search(r"went from \S+ to (\S+)\)", output)[1]) < 0.1, "it did not memorise the noise"
    assert held_out_accuracy(output) < 0.45


@pytest.mark.parametrize("x, y, message", [
    (np.eye(4), [0, 1, 0], "y.npy: its shape is 3, but the input needs a label for each of 4 rows"),
    (np.eye(4), [0, 1, 0.5, 1], "y.npy: row 2 has the label 0.5"),
    (np.eye(4), [0, 1, np.nan, 1], "y.npy: row 2 has the label nan"),
    (np.eye(4), [3, 3, 3, 3], "y.npy: training needs from 2 to 4096 different labels"),
    (np.eye(2), [[0, 1], [1, 1]], "y.npy: row 1 is not one-hot"),
    ([[0, 1], [2, np.inf]], [0, 1], "x.npy: row 1, feature 1 is inf"),
    (np.zeros((0, 3)), [], "x.npy: its shape is 0x3"),
])
def test_names_what_is_wrong_with_the_data(tmp_path, x, y, message):
    np.save(tmp_path / "x.npy", x)
    np.save(tmp_path / "y.npy", y)
    assert message in net(tmp_path, "--labels=y.npy", status=2)
