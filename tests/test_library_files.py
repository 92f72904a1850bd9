"""A project's kernel file replaces the library's file of that name, so none may clash by accident."""

import collections

from sdk import ROOT, run


def test_no_sample_shadows_a_kernel_of_the_library():
    library = collections.Counter(file.name for file in ROOT.glob("shared/clkit/**/*.cl"))
    assert max(library.values()) == 1
    if (ROOT / ".git").exists():  # a user's own project may shadow one on purpose
        samples = run("git", "-C", ROOT, "ls-files", "src/*.cl").split()
        assert not [path for path in samples if path.split("/")[-1] in library]
