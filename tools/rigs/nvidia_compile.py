"""Prints the PTX that NVIDIA's OpenCL compiler makes of a file. It is a program, as it may crash.

    nvidia_compile.py LIBRARY SM FILE
"""

import ctypes
import pathlib
import sys


def main() -> int:
    source = pathlib.Path(sys.argv[3]).read_bytes()
    log, ptx = ctypes.c_char_p(), ctypes.c_char_p()
    options = f"-cl-nv-arch sm_{sys.argv[2]} -cl-nv-cstd=CL3.0 -nv-m64".encode()
    status = ctypes.CDLL(sys.argv[1]).NvCliCompileProgram(
        (ctypes.c_char_p * 1)(source), 1, (ctypes.c_size_t * 1)(len(source)), options,
        ctypes.byref(log), ctypes.byref(ptx))
    sys.stdout.buffer.write((log.value if status else ptx.value) or b"")
    return 1 if status else 0


if __name__ == "__main__":
    sys.exit(main())
