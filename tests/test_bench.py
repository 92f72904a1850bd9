"""`make bench` runs and reports. Its times are not judged here."""

import csv
import re

import pytest

from sdk import ROOT, run


def test_the_csv_has_each_case_beside_its_peer(tmp_path):
    file = tmp_path / "my results.csv"
    run("make", "bench", "only=add5d", "args=--quick", f"csv={file}", cwd=ROOT)
    assert file.read_text().startswith("case,device,ms,peer,peer_ms,ratio,share_of_peak\n")
    rows = list(csv.DictReader(file.read_text().splitlines()))
    assert {row["case"] for row in rows} == {"add5d", "add5d-permuted", "add5d-broadcast"}
    for row in rows:
        if not row["peer"]:
            pytest.skip("needs OpenMP, from the package libomp-dev")
        assert float(row["ratio"]) == pytest.approx(float(row["peer_ms"]) / float(row["ms"]), abs=1e-3)


def test_a_sweep_draws_its_shapes_from_the_seed(tmp_path):
    def shapes(seed):
        file = tmp_path / "sweep.csv"
        report = run("make", "bench", "only=add5d", "sweep=1", f"seed={seed}", f"csv={file}",
                     "args=--quick --shapes=2 --turns=5", cwd=ROOT)
        rows = list(csv.DictReader(file.read_text().splitlines()))
        if not rows[0]["peer"]:
            pytest.skip("needs OpenMP, from the package libomp-dev")
        first, second = (float(row["ratio"]) for row in rows)
        mean, worst = map(float, re.search(r"== add5d: 2 shapes, mean (\S+), worst (\S+)", report).groups())
        assert (mean, worst) == pytest.approx(((first * second) ** 0.5, min(first, second)), abs=0.01)
        return [row["case"] for row in rows]

    assert shapes(1) == shapes(1) != shapes(2)


@pytest.mark.parametrize("folder, peer", [("gemm", "openblas.cpp"), ("invert", "lapack.cpp")])
def test_another_blas_is_not_taken_for_openblas(tmp_path, folder, peer):
    def sources():
        return run("make", "-s", "--eval=show: ; @echo $(sources)", "show",
                   f"CPPFLAGS=-nostdinc -I{tmp_path}", cwd=ROOT / "bench" / folder).split()

    (tmp_path / "cblas.h").touch()
    assert peer not in sources()
    (tmp_path / "openblas_config.h").touch()
    assert peer in sources()
