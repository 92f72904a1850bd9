"""Every sample's check can fail: with its kernels emptied, it does not print PASSED."""

import os
import pathlib

import pytest

from sdk import ROOT, SAMPLES, run, sample


@pytest.fixture(scope="module")
def preloaded(tmp_path_factory: pytest.TempPathFactory) -> dict[str, str]:
    library = tmp_path_factory.mktemp("preload") / "empty_kernels.so"
    run("cc", "-shared", "-fPIC", "-Wall", "-Wextra", "-Werror",
        ROOT / "tests/empty_kernels.c", "-o", library, "-ldl")
    return {"LD_PRELOAD": str(library),
            "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"}


@pytest.mark.parametrize("name", SAMPLES)
def test_fails_with_its_kernels_emptied(name: str, preloaded: dict[str, str], tmp_path: pathlib.Path):
    has_own_kernels = any((ROOT / "src" / name).rglob("*.cl"))
    environment = {**preloaded, "SPARE_LIBRARY": "1"} if has_own_kernels else preloaded
    output = sample(name, "--quick", env=environment, cwd=tmp_path, status=None, timeout=120)
    if "SKIPPED" in output:
        pytest.skip(output.splitlines()[-1])
    assert "a launch was emptied" in output, "it failed before its first kernel"
    assert "PASSED" not in output
    assert "FAILED" in output.splitlines(), "it died without a verdict"
