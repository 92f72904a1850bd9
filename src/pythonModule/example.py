"""Uses the module of this folder, and checks it against NumPy: make run args=example.py"""

import importlib
import pathlib
import sys

import numpy as np

module = importlib.import_module(pathlib.Path(__file__).absolute().parent.name)  # as `import NAME` does

x = np.random.default_rng(1).standard_normal(100_001, np.float32)
print("Device:", module.device())
right = np.array_equal(module.sort(module.scale(x, -2)), np.sort(-2 * x))
print("PASSED" if right else "FAILED")
sys.exit(not right)
