"""Prints this interpreter's path, the -I options for a module, and the options that link its library."""

import importlib
import importlib.util
import sys
import sysconfig

print(sys.executable, "-I" + sysconfig.get_path("include"))
if importlib.util.find_spec("pybind11"):
    folder = importlib.import_module("pybind11").get_include()
    if folder != "/usr/include":  # which must keep its place among the compiler's own
        print("-I" + folder)
print("-L{LIBDIR} -L{LIBPL} -Wl,-rpath,{LIBDIR} -lpython{LDVERSION}".format(**sysconfig.get_config_vars()))
