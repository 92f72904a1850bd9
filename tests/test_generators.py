"""The random and quasirandom samples agree with NumPy and SciPy."""

import pytest

from sdk import sample

numpy = pytest.importorskip("numpy")
stats = pytest.importorskip("scipy.stats")


def saved(tmp_path, name, *options):
    sample(name, "--quick", *options, f"--output={tmp_path / 'out.npy'}")
    return numpy.load(tmp_path / "out.npy")


@pytest.mark.parametrize("step", ["twister", "twister-group"])
def test_twister_streams_are_numpys(tmp_path, step):
    words = saved(tmp_path, "randomNumbers", f"--step={step}", "--size=5760", "--seed=40")
    expected = [numpy.random.RandomState(seed).randint(2**32, size=1920, dtype="u4") for seed in (40, 41, 42)]
    assert numpy.array_equal(words, numpy.concatenate(expected))


def test_normal_values_are_normal_and_independent(tmp_path):
    values = saved(tmp_path, "randomNumbers", "--step=normal", "--size=200000").astype(float)
    assert stats.kstest(values, "norm").pvalue > 0.001
    lanes = values.reshape(-1, 4).T
    assert numpy.abs(numpy.corrcoef(lanes) - numpy.eye(4)).max() < 5 / numpy.sqrt(lanes.shape[1])


def test_sobol_points_are_scipys(tmp_path):
    points = saved(tmp_path, "quasirandom", "--dimensions=19", "--size=40001")
    assert numpy.array_equal(points.T, stats.qmc.Sobol(19, scramble=False).random_base2(16)[:40001])
