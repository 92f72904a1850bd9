"""The docs' links lead somewhere, and the README's program does what it says."""

import re

import pytest

from sdk import ROOT, copy_sdk, run

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
# A user's own project need not pass.
PAGES += [ROOT / "src" / name / "README.md"
          for name in re.findall(r"^\| \[(.+?)\]", (ROOT / "docs/samples.md").read_text(), re.MULTILINE)]


def prose(page):
    return re.sub(r"```.*?```|^    .*?$|`.*?`", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_every_link_leads_to_a_file_and_its_heading():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\((?!https?:)(.+?)\)", prose(page))]
    assert links
    for page, link in links:
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        assert target.exists() and (not anchor or anchor in anchors(target)), f"{page}: {link}"


@pytest.mark.parametrize("page", [page.name for page in ROOT.glob("docs/*.md")])
def test_the_readme_leads_to_every_page(page):
    assert f"(docs/{page})" in (ROOT / "README.md").read_text()


@pytest.mark.parametrize("page, printed", [("README.md", "14"), ("docs/guide/portable.md", "0.0200")])
def test_a_pages_program_runs(tmp_path, page, printed):
    sdk = copy_sdk(tmp_path / "sdk")
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", (ROOT / page).read_text(), re.DOTALL))
    (sdk / "src/template/main.cpp").write_text(blocks["cpp"])
    (sdk / "src/template" / blocks["c"].split()[1]).write_text(blocks["c"])
    run("make", "template", cwd=sdk)
    assert run(sdk / "bin/linux/release/template").splitlines()[-1] == printed
