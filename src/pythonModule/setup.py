"""Packs the module that make builds as a wheel: python3 -m pip wheel --no-deps ."""

import pathlib
import shutil
import subprocess
import sys

from setuptools import Extension, setup  # type: ignore
from setuptools.command.build_ext import build_ext  # type: ignore

NAME = pathlib.Path.cwd().name


class Make(build_ext):  # type: ignore
    def build_extension(self, extension: Extension) -> None:
        make = ["make", f"PYTHON={sys.executable}"]
        subprocess.run(make, check=True)
        built = subprocess.check_output([*make, "-s", "print-outputs"], text=True).strip()
        packed = pathlib.Path(self.get_ext_fullpath(extension.name))
        packed.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(built, packed)


setup(name=NAME, version="0.1", install_requires=["numpy"], py_modules=[],
      ext_modules=[Extension(NAME, [])], cmdclass={"build_ext": Make})
