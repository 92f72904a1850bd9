"""What every sample does. A new folder in src/ joins by itself."""

import re

import pytest

from sdk import ROOT, SAMPLES, sample


@pytest.mark.parametrize("name", SAMPLES)
def test_passes_from_any_folder(name, tmp_path):
    output = sample(name, "--quick", "--qatest", "--noprompt", cwd=tmp_path)
    assert "Device: " in output
    assert output.splitlines()[-1] == "PASSED"
    assert not re.search(r"warnings? generated", output)
    assert not list(tmp_path.iterdir()), "it wrote a file that nobody asked for"


@pytest.mark.parametrize("name", SAMPLES)
def test_explains_its_options(name):
    assert "--quick" in sample(name, "--help")
    assert "--no-such-option" in sample(name, "--no-such-option", status=2)


@pytest.mark.parametrize("name", SAMPLES)
def test_readme_starts_with_title_summary_and_level(name):
    readme = ROOT / "src" / name / "README.md"
    if not readme.exists():
        pytest.skip(f"{name} has no README")
    assert re.match(r"# \S.*\n\n\S.*\n\nLevel: [1-7]\n", readme.read_text())
