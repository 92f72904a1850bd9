"""clkit tune, and what the library makes of the file that it saves."""

import pytest

from sdk import BIN, run, sample, signed_tuning as signed


def explain(path):
    return sample("arrayAdd5D", "--quick", "--explain", "--step=library", "--permute-b=0,1,4,3,2",
                  env={"CLKIT_TUNING": str(path)})


@pytest.fixture(scope="module")
def tuned(tmp_path_factory):
    """The first three lines that clkit tune wrote, and the name of the kernel file that it tuned."""
    folder = tmp_path_factory.mktemp("configuration")
    report = run(BIN / "clkit", "tune", "add", env={"XDG_CONFIG_HOME": str(folder), "CLKIT_TUNING": ""})
    file, = folder.glob("clkit/tuning-*.txt")
    assert str(file) in report
    assert "ignoring" not in explain(file)
    lines = file.read_text().splitlines()
    assert lines[0] == "clkit-tuning 1" and lines[3].startswith("row add ")
    return lines[:3], lines[3].split()[2]


pytestmark = pytest.mark.xdist_group("tune")


@pytest.mark.parametrize("resave", [lambda text: text,
                                    lambda text: "\ufeff" + text.replace("\n", " \r\n\r\n")])
def test_a_saved_row_is_used_and_may_lack_newer_fields(tmp_path, tuned, resave):
    heading, kernel_file = tuned
    text = signed([*heading, f"row add {kernel_file} TILE=16 STAGED=1 GROUP=1", "row gone gone.cl A=1"])
    (tmp_path / "rows").write_bytes(resave(text).encode())
    report = explain(tmp_path / "rows")
    assert "tile of 16 x 16" in report and "ignoring" not in report


@pytest.mark.parametrize("damage, cause", [
    (lambda lines: signed(lines)[:-30], "ignoring"),
    (lambda lines: signed(lines).replace("TILE=16", "TILE=17"), "checksum"),
    (lambda lines: "", "clkit-tuning"),
    (lambda lines: "x" * 100000, "64 KiB"),
    (lambda lines: signed(["clkit-tuning 2", *lines[1:]]), "version"),
    (lambda lines: signed([*lines[:2], "driver Other 1.0", lines[3]]), "another driver")])
def test_a_bad_file_is_ignored_with_one_warning(tmp_path, tuned, damage, cause):
    heading, kernel_file = tuned
    (tmp_path / "rows").write_text(damage([*heading, f"row add {kernel_file} TILE=16"]))
    report = explain(tmp_path / "rows")
    assert report.count("ignoring") == 1 and cause in report and "16 x 16" not in report


def test_an_unknown_algorithm_gets_the_list():
    assert "gemm" in run(BIN / "clkit", "tune", "nothing", status=2)


def test_a_samples_own_kernel_is_tuned_once_for_later_runs(tmp_path):
    settings = {"env": {"CLKIT_TUNING": str(tmp_path / "rows")}}
    assert "--tune" in sample("matrixMul", "--quick", "--step=tuned", status=77, **settings)
    assert "0 rejected" in sample("matrixMul", "--quick", "--step=tuned", "--tune", **settings)
    assert "Check tuned" in sample("matrixMul", "--quick", "--step=tuned", **settings)
