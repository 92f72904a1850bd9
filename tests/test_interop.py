"""Adopted handles under the settings that a process reads once."""

from sdk import BIN, run


def adopt_tests(names, **settings):
    output = run(BIN / "tests/interop", "--gtest_also_run_disabled_tests", f"--gtest_filter={names}",
                 env=settings)
    assert "[       OK ]" in output or "[  SKIPPED ]" in output


def test_the_debug_build_checks_adopted_memory_and_waits_for_no_held_queue():
    adopt_tests("*FindsAnOverrun:*BetweenTheOwnersCommands/0", CLKIT_DEBUG="on")


def test_a_context_may_have_several_devices():
    adopt_tests("*TwoDevices", POCL_DEVICES="pthread pthread")
