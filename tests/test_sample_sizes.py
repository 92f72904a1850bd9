"""Samples of levels 2 and 4 check themselves at sizes that --quick does not reach."""

import pytest

from sdk import sample


@pytest.mark.parametrize("command", [
    "simtDivergence --size=1", "simtDivergence --size=70001",
    "mathFunctions --size=1", "mathFunctions --size=20001",
    "vectorTypes --size=1", "vectorTypes --size=100003",
    "copyComputeOverlap --size=1 --pieces=1 --terms=1",
    "copyComputeOverlap --size=50001 --pieces=7 --terms=300",
    "hostThreads --size=1 --batches=1 --threads=5", "hostThreads --size=100001 --batches=37 --threads=3",
    "multiDevice --size=1", "multiDevice --size=131 --devices=0,0,0",
    "tridiagonal --size=1 --length=1 --step=cyclic", "tridiagonal --size=3 --length=20001",
    "tridiagonal --size=33 --length=64 --step=cyclic", "tridiagonal --size=2 --length=1028 --step=hybrid",
    "randomNumbers --size=1", "quasirandom --size=1 --dimensions=1",
    "blackScholes --size=1 --levels=1 --paths=1", "blackScholes --levels=256 --rate=0.1 --volatility=0.05",
    "blackScholes --levels=1024 --rate=0 --volatility=1 --paths=300000",
    "hiddenMarkovModel --size=1 --states=1 --symbols=1 --length=1",
    "hiddenMarkovModel --size=9 --states=16 --symbols=256 --length=5000"])
def test_passes(command):
    assert sample(*command.split(), "--quick").endswith("PASSED\n")


@pytest.mark.parametrize("command, cause", [
    ("quasirandom --dimensions=20", "19"), ("quasirandom --size=3e9", "2147483648"),
    ("multiDevice --devices=0,abacus", "abacus"), ("blackScholes --volatility=0", "volatility"),
    ("blackScholes --levels=2000 --volatility=1", "to 1125"),
    ("blackScholes --levels=5 --rate=0.1 --volatility=0.05", "from 20")])
def test_refuses(command, cause):
    assert cause in sample(*command.split(), status=2)
