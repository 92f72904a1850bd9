"""mpiHeat, alone and under mpirun, against NumPy."""

import numpy as np
import pytest

from sdk import BIN, require, run, sample

# All ranks are on this machine, and talk through shared memory and the loopback interface only.
MPI_SETTINGS = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_btl_vader_single_copy_mechanism": "none",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_plm": "isolated",
    "OMPI_MCA_mpi_yield_when_idle": "1",
}


def mpirun(ranks, *options, **settings):
    require("mpirun", "openmpi-bin")
    sample("mpiHeat", "--help")  # skips if it could not be built
    return run("mpirun", "-n", ranks, BIN / "mpiHeat", "--quick", *options,
               env=MPI_SETTINGS, timeout=120, **settings)


def diffuse(field, steps, periodic, rate=0.125):
    for _ in range(steps):
        around = np.pad(field, 1, "wrap" if periodic else "constant")
        neighbours = sum(np.roll(around, shift, axis) for axis in range(3) for shift in (-1, 1))
        field = field + rate * (neighbours[1:-1, 1:-1, 1:-1] - 6 * field)
    return field


@pytest.mark.parametrize("shape, periodic, rank_counts", [
    ((23, 11, 17), False, (2, 3)), ((5, 7, 37), False, (3,)), ((2, 19, 17), True, (4,))])
def test_any_number_of_ranks_gives_the_same_field(tmp_path, shape, periodic, rank_counts):
    start = np.random.default_rng(1).uniform(-1, 1, shape).astype(np.float32)
    np.save(tmp_path / "start.npy", np.asfortranarray(start))
    options = ["--input=start.npy", "--steps=9", *["--periodic"] * periodic]
    sample("mpiHeat", "--quick", *options, "--output=alone.npy", cwd=tmp_path)
    alone = np.load(tmp_path / "alone.npy")
    np.testing.assert_allclose(alone, diffuse(start.astype(float), 9, periodic), atol=1e-6)

    for ranks in rank_counts:
        assert mpirun(ranks, *options, f"--output={ranks}.npy", cwd=tmp_path).count("PASSED") == 1
        np.testing.assert_array_equal(np.load(tmp_path / f"{ranks}.npy"), alone)


def test_the_shape_for_gpus_gives_the_same_field():
    outputs = [sample("mpiHeat", "--quick", "--periodic", env={"CLKIT_TARGET": target})
               for target in ("cpu", "portable")]
    assert len({output.split("Checksum of the field: ")[1].split()[0] for output in outputs}) == 1


def test_a_failure_ends_every_rank():
    assert "too small to cut into 2 blocks" in mpirun(2, "--shape=1x1x1", status=2)


@pytest.mark.parametrize("field, message", [
    (np.zeros((4, 5)), "start.npy: its shape is 4x5, but a field has three axes"),
    (np.array([[[0, 1], [np.nan, 3]]]), "start.npy: the temperature at [0, 1, 0] is nan"),
])
def test_refuses_what_is_no_field(tmp_path, field, message):
    np.save(tmp_path / "start.npy", field)
    assert message in sample("mpiHeat", "--input=start.npy", cwd=tmp_path, status=2)


@pytest.mark.parametrize("option, message", [("--rate=0.17", "--rate"), ("--size=5000", "use more ranks")])
def test_refuses_what_cannot_run(option, message):
    assert message in sample("mpiHeat", option, status=2)
