"""docs/samples.md is what `make index` writes."""

import re

from sdk import ROOT, run

SCRIPT = ROOT / "tools/index/index.sh"


def test_index_is_current_for_the_samples_that_it_lists():
    index = (ROOT / "docs/samples.md").read_text()
    listed = re.findall(r"^\| \[(.+?)\]", index, re.MULTILINE)
    assert "template" in listed
    # Any edit of a source may change the order within a level.
    current = run("sh", SCRIPT, *listed, cwd=ROOT)
    assert sorted(current.splitlines()) == sorted(index.splitlines()), "run `make index`"


def test_index_orders_by_level_and_length_and_keeps_text_in_its_cell(tmp_path):
    readmes = {"late": b"\xef\xbb\xbf# late\r\n\r\nGives |x| & 100%s. \r\n\r\nLevel: 4 \r\n",
               "paper": b"# paper\n\nLong.\n\nLevel: 1\nWhite paper: yes\n",
               "short": b"# short\n\nShort.\n\nLevel: 1\n",
               "notes": b"My own notes.\n"}
    for name, text in readmes.items():
        (tmp_path / "src" / name).mkdir(parents=True)
        (tmp_path / "src" / name / "README.md").write_bytes(text)
    (tmp_path / "src/paper/main.cpp").write_text("int main() {}")
    lines = run("sh", SCRIPT, *readmes, "bare", cwd=tmp_path).splitlines()
    assert [line for line in lines if line.startswith(("## ", "| ["))] == [
        "## 1. First steps",
        "| [short](../src/short/README.md) | Short. |  |",
        "| [paper](../src/paper/README.md) | Long. | yes |",
        "## 4. Numerics",
        r"| [late](../src/late/README.md) | Gives \|x\| & 100%s. |  |"]
