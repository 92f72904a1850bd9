# Which compilers run, and with which flags.

MAKEFLAGS += --no-builtin-rules --no-print-directory
.SUFFIXES:
.DELETE_ON_ERROR:

clkit_mk := $(clkit_root)shared/mk
clkit_empty :=
clkit_space := $(clkit_empty) $(clkit_empty)
clkit_comma := ,
clkit_hash := \#
clkit_quote = '$(subst ','\'',$1)'

# A recipe starts with $(call clkit_step,VERB,FILE): one short line, or the command under verbose=1.
clkit_step = $(if $(filter 1,$(verbose)),,@printf '  %-6s %s\n' $1 $2;)

include $(clkit_mk)/settings.mk

# Use every core. A -j on the command line wins.
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += -j$(shell nproc)
endif

# CL/cl.h declares the 1.2 API, which every supported driver has.
clkit_cppflags := -DCL_TARGET_OPENCL_VERSION=120 -D_FILE_OFFSET_BITS=64
clkit_cflags := -Wall -Wextra -pthread
include $(clkit_mk)/configuration.mk
include $(clkit_mk)/cross.mk

clkit_preprocessor_flags = -I$(clkit_root)shared $(clkit_cppflags) $(CPPFLAGS)
clkit_cxx_flags = -std=c++17 $(clkit_preprocessor_flags) $(clkit_cflags) $(CXXFLAGS)
clkit_c_flags = $(clkit_preprocessor_flags) $(clkit_cflags) $(CFLAGS)

# Each call that can be a program's first goes through runtime/device/loader_hooks.cpp, which looks for
# unregistered drivers before the loader makes its one scan.
clkit_wrapped_calls := clGetPlatformIDs clGetPlatformInfo clGetDeviceIDs clCreateContextFromType \
                       clGetExtensionFunctionAddress
clkit_wrap_flags := -Wl,$(subst $(clkit_space),$(clkit_comma),$(clkit_wrapped_calls:%=--wrap=%))
clkit_ldflags = $(clkit_cflags) $(clkit_config_ldflags) $(clkit_static_runtime) $(clkit_wrap_flags)
clkit_ldlibs = $(OPENCL_LIBS) -ldl

# Flags on the command line apply to the library too. Those of a Makefile reach that project alone.
clkit_from_command_line = $(findstring command,$(origin $1))

include $(clkit_mk)/layout.mk
