# Which compilers run, with which flags, and where their output goes.

MAKEFLAGS += --no-builtin-rules --no-print-directory
.SUFFIXES:
.DELETE_ON_ERROR:

# Use every core. A -j on the command line wins.
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += -j$(shell nproc)
endif

clkit_mk := $(clkit_root)shared/mk
clkit_empty :=
clkit_space := $(clkit_empty) $(clkit_empty)
clkit_quote = '$(subst ','\'',$1)'

# A recipe starts with $(call clkit_step,VERB,FILE): one short line, or the command under verbose=1.
clkit_step = $(if $(filter 1,$(verbose)),,@printf '  %-6s %s\n' $1 $2;)

include $(clkit_mk)/settings.mk

clkit_platform := linux

# CL/cl.h declares the 1.2 API, which every supported driver has.
clkit_cppflags := -DCL_TARGET_OPENCL_VERSION=120 -D_FILE_OFFSET_BITS=64
clkit_cflags := -Wall -Wextra -pthread
include $(clkit_mk)/configuration.mk

clkit_preprocessor_flags = -I$(clkit_root)shared $(clkit_cppflags) $(CPPFLAGS)
clkit_cxx_flags = -std=c++17 $(clkit_preprocessor_flags) $(clkit_cflags) $(CXXFLAGS)
clkit_c_flags = $(clkit_preprocessor_flags) $(clkit_cflags) $(CFLAGS)

# A driver's own loader often comes without the libOpenCL.so link that -lOpenCL needs.
clkit_has_opencl_link = $(findstring /,$(shell $(CXX) -print-file-name=libOpenCL.so 2>/dev/null))
OPENCL_LIBS ?= $(if $(clkit_has_opencl_link),-lOpenCL,-l:libOpenCL.so.1)

# Each call that can be a program's first goes through runtime/loader_hooks.cpp, which looks for
# unregistered drivers before the loader makes its one scan.
clkit_wrapped_calls := clGetPlatformIDs clGetPlatformInfo clGetDeviceIDs clCreateContextFromType \
                       clGetExtensionFunctionAddress
clkit_ldflags = $(clkit_cflags) $(addprefix -Xlinker --wrap=,$(clkit_wrapped_calls))
clkit_ldlibs = $(OPENCL_LIBS) -ldl

# Flags on the command line apply to the library too. Those of a Makefile reach that project alone.
clkit_user_flags := CPPFLAGS CXXFLAGS CFLAGS LDFLAGS LDLIBS
clkit_from_command_line = $(findstring command,$(origin $1))
unexport $(clkit_user_flags)

# Each toolchain has its own object folder, so two makes with different flags never mix objects.
clkit_toolchain := $(CXX) $(clkit_cppflags) $(clkit_cflags) \
  $(foreach flags,CPPFLAGS CXXFLAGS,$(if $(call clkit_from_command_line,$(flags)),$($(flags))))
clkit_checksum := $(firstword $(shell echo $(call clkit_quote,$(clkit_toolchain)) | cksum))
clkit_build := $(clkit_platform)/$(clkit_config)-$(clkit_checksum)
clkit_library := $(clkit_root)obj/$(clkit_build)/libclkit.a
clkit_bin := $(clkit_root)bin/$(clkit_platform)/$(clkit_config)
