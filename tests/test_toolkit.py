"""The kernel toolkit has no race. tests/toolkit checks its results."""

import re

from sdk import BIN, ROOT, require, run


def test_under_the_race_detector():
    require("oclgrind", "oclgrind")
    if not (BIN / "tests/toolkit").exists():
        run("make", "tests/toolkit", cwd=ROOT)
    report = run("oclgrind", "--data-races", "--check-api", "--build-options", "-cl-opt-disable",
                 BIN / "tests/toolkit", "--gtest_brief=1")
    assert "[  PASSED  ]" in report and not re.search(r"^\s+(Kernel|Entity):", report, re.MULTILINE), report
