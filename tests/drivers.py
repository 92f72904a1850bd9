"""Scratch machines with drivers of our own, for the tests of device choice and of the doctor."""

import os
import subprocess

import pytest

from sdk import BIN, ROOT, run

POCL = "libpocl.so.2"


class Drivers:
    """A folder that is both the library path and the loader's folder of .icd files."""

    def __init__(self, folder):
        if any(os.path.exists(node) for node in ("/dev/nvidiactl", "/dev/mali0", "/dev/kfd")):
            pytest.skip("this machine's own GPU would be found too")
        self.folder = folder
        folder.mkdir()
        self.environment = {"LD_LIBRARY_PATH": str(folder), "OPENCL_VENDOR_PATH": str(folder),
                            "CLKIT_DEVICE": "", "OCL_ICD_VENDORS": "", "OCL_ICD_FILENAMES": ""}

    def build(self, library, source, *flags):
        run("cc", "-shared", "-fPIC", "-Wl,-Bsymbolic", *flags, ROOT / source, "-ldl",
            "-o", self.folder / library)
        return library

    def fake(self, library, *devices, crash_in="nothing"):
        return self.build(library, "tests/fake_driver.c", f"-DDEVICES={', '.join(devices)}",
                          f"-DCRASH_IN={crash_in}")

    def mali(self, library="libmali.so", *flags):
        return self.build(library, "tools/rigs/mali_stand_in.c", *flags)

    def register(self, name, text):
        (self.folder / f"{name}.icd").write_bytes(text.encode())

    def run(self, program, *words, env=None, launcher=(), **settings):
        return run(*launcher, BIN / program, *words, env={**self.environment, **(env or {})}, **settings)


def in_private_dev(commands):
    """A launcher under which /dev has only null, and what the commands put there."""
    unshare = ["unshare", "--mount"] + (["--map-root-user"] if os.geteuid() else [])
    script = ('old=$(mktemp -d) && mount --rbind /dev "$old" && mount -t tmpfs none /dev && '
              'touch /dev/null && mount --bind "$old/null" /dev/null && umount -l "$old" && rmdir "$old" && '
              f'{commands} && exec "$@"')
    launcher = [*unshare, "sh", "-c", script, "sh"]
    if subprocess.run([*launcher, "true"], capture_output=True).returncode != 0:
        pytest.skip("needs a mount namespace, which unshare cannot make here")
    return launcher
