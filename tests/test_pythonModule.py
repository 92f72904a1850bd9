"""The sample pythonModule, each script in a process of its own. Its wheel is under CLKIT_TEST_WHEEL=1."""

import importlib.util
import os
import shutil
import sys
import textwrap

import pytest

from sdk import BIN, ROOT, run

pytestmark = pytest.mark.skipif(not (BIN / "pythonModule.so").exists() or BIN.name != "release",
                                reason="needs a release build of pythonModule, with pybind11-dev")


def python(script, **settings):
    code = "import numpy as np, pytest, pythonModule as m\n" + textwrap.dedent(script)
    return run(sys.executable, "-c", code, env={"PYTHONPATH": str(BIN), **settings}, timeout=120)


def test_numpy_arrays_of_any_layout():
    python("""
        x = np.random.default_rng(1).standard_normal((30, 7), np.float32)
        for each in x, x.T, x[::-2], x[:0], x[0, 0], x.astype(">f8"), [1, 2]:
            np.testing.assert_array_equal(m.scale(each, -1), -np.asarray(each, np.float32), strict=True)
        np.testing.assert_array_equal(m.sort(x).ravel(), np.sort(x, None))
        pytest.raises(ValueError, m.scale, ["one"], 2)
        """)


def test_errors_become_exceptions():
    python("""
        assert "no device matches" in str(pytest.raises(m.InputError, m.scale, [1], 2).value)
        assert issubclass(m.InputError, m.Error) and issubclass(m.Error, RuntimeError)
        """, CLKIT_DEVICE="no such device")


# With so long an interval, Python changes threads only where one gives up the GIL.
def test_other_threads_run_meanwhile():
    python("""
        import sys, threading
        x, results = np.ones(10, np.float32), []
        sys.setswitchinterval(1000)
        worker = threading.Thread(target=lambda: results.append(m.scale(x, 2)))
        worker.start()
        assert not results
        worker.join()
        assert results[0][0] == 2
        """)


@pytest.mark.skipif(not importlib.util.find_spec("pyopencl"), reason="needs python3-pyopencl")
def test_pyopencl_arrays_stay_in_their_queue():
    python("""
        import pyopencl as cl, pyopencl.array, pyopencl.tools
        values = np.random.default_rng(1).standard_normal(1001, np.float32)
        for _ in range(2):
            context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
            queue, other = cl.CommandQueue(context), cl.CommandQueue(context)
            pool = cl.tools.MemoryPool(cl.tools.ImmediateAllocator(queue))
            x = cl.array.to_device(queue, np.zeros_like(values), allocator=pool)
            gate = cl.UserEvent(context)
            x.add_event(cl.enqueue_copy(other, x.data, values, wait_for=[gate], is_blocking=False))
            y = m.scale(x, 2)
            gate.set_status(cl.command_execution_status.COMPLETE)
            assert y.queue == queue
            np.testing.assert_array_equal(y.get(other), 2 * values)
            np.testing.assert_array_equal(m.sort(x[3:]).get(), np.sort(values[3:]))

        assert m.scale(x[:0], 2).size == 0
        pytest.raises(TypeError, m.scale, x[::2], 2)
        pytest.raises(TypeError, m.scale, x.view(np.int32), 2)
        pytest.raises(ValueError, m.scale, x.with_queue(None), 2)
        """, PYOPENCL_NO_CACHE="1")


@pytest.mark.skipif(not os.environ.get("CLKIT_TEST_WHEEL"), reason="slow: set CLKIT_TEST_WHEEL=1")
def test_a_renamed_copy_makes_a_wheel(tmp_path):
    (tmp_path / "sdk").symlink_to(ROOT)
    project = shutil.copytree(ROOT / "src/pythonModule", tmp_path / "filters")
    (project / "Makefile").write_text("KIND := python\ninclude ../sdk/common.mk\n")
    pip = [sys.executable, "-m", "pip"]
    run(*pip, "wheel", "--no-deps", "--no-build-isolation", "--no-index", ".", cwd=project)
    wheel, = project.glob("filters-*.whl")
    run(*pip, "install", "--no-deps", "--no-index", "--target", tmp_path / "site", wheel)
    assert "PASSED" in run(sys.executable, project / "example.py", env={"PYTHONPATH": str(tmp_path / "site")})
