# What a project of each KIND is linked into.

# A shared object keeps clkit and its own functions to itself, so that no other one's take their place.
# It stays loaded, since the driver may hold its callbacks.
clkit_shared_flags := -shared $(clkit_own_functions_flag) -Wl,--exclude-libs,libclkit.a:libstdc++.a,-z,nodelete

clkit_file.program = $(clkit_name)
clkit_ldflags.program = $(clkit_program_ldflags)

clkit_file.library = lib$(clkit_name).so
clkit_ldflags.library = $(clkit_shared_flags) -Wl,-soname,$(clkit_file.library)
clkit_flags.library = -DCLKIT_LIBRARY='"$(clkit_name)"'

clkit_file.python = $(clkit_name).so
clkit_ldflags.python = $(clkit_shared_flags)
clkit_flags.python = -DCLKIT_MODULE=$(clkit_name) -fvisibility=hidden
clkit_needs.python := python pybind11

clkit_kind := $(or $(strip $(KIND)),program)
ifneq ($(words $(clkit_kind))$(filter-out program library python,$(clkit_kind)),1)
$(error $(clkit_project)/Makefile: KIND is "$(clkit_kind)"; it may be program, library or python)
endif

clkit_program ?= $(clkit_bin)/$(clkit_file.$(clkit_kind))
clkit_outputs = $(clkit_program)

# The command that `make run`, `make gdb` and `make sanitize` start.
clkit_launch = $(clkit_program)

ifeq ($(clkit_kind),library)
clkit_archive := $(clkit_bin)/lib$(clkit_name).a
clkit_outputs += $(clkit_archive)
endif

ifeq ($(clkit_kind),python)
ifeq ($(shell echo $(call clkit_quote,$(clkit_name)) | grep -x '[A-Za-z_][A-Za-z0-9_]*'),)
$(error Python cannot import a module named "$(clkit_name)". Rename the folder with letters, digits and _, or set EXECUTABLE)
endif
PYTHON ?= python3
clkit_python := $(shell $(PYTHON) $(clkit_mk)/python_paths.py 2>/dev/null)
clkit_cppflags.python := $(patsubst -I%,-isystem %,$(filter -I%,$(clkit_python)))
clkit_test_libs := $(filter -L% -W% -l%,$(clkit_python))
clkit_launch = $(firstword $(clkit_python))
run gdb sanitize: export PYTHONPATH := $(abspath $(clkit_bin))$(if $(PYTHONPATH),:$(PYTHONPATH))
clkit_obstacle := $(if $(clkit_arch),a Python module is built on the machine that imports it,\
  $(if $(clkit_python),,there is no $(PYTHON); PYTHON= names the interpreter))
endif
