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

# Any object may go into a shared one. No function is ever replaced there, so all may still be inlined.
clkit_cppflags := -D_FILE_OFFSET_BITS=64
clkit_cflags := -Wall -Wextra -pthread -fPIC -fno-semantic-interposition
include $(clkit_mk)/configuration.mk
include $(clkit_mk)/cross.mk

clkit_source_patterns := %.cpp %.cc %.cxx %.c
clkit_preprocessor_flags = -I$(clkit_root)shared -I$(clkit_mk)/include $(clkit_cppflags) \
  $(clkit_flags.$(clkit_kind)) $(CPPFLAGS) $(clkit_library_includes)
clkit_cxx_flags = -std=c++17 $(clkit_preprocessor_flags) $(clkit_cflags) $(CXXFLAGS)
clkit_c_flags = $(clkit_preprocessor_flags) $(clkit_cflags) $(CFLAGS)

# Each call that can be a program's first goes through runtime/device/loader_hooks.cpp, which looks for
# unregistered drivers before the loader makes its one scan.
clkit_wrapped_calls := clGetPlatformIDs clGetPlatformInfo clGetDeviceIDs clCreateContextFromType \
                       clGetExtensionFunctionAddress
clkit_wrap_flags := -Wl,$(subst $(clkit_space),$(clkit_comma),$(clkit_wrapped_calls:%=--wrap=%))
clkit_ldflags = $(clkit_cflags) $(clkit_static_runtime) $(clkit_wrap_flags)
# A program's new and new[] go through base/out_of_memory.cpp. Their names differ with the width of size_t.
clkit_program_ldflags := $(clkit_config_ldflags) \
  -Wl,--wrap=_Znwm,--wrap=_Znam,--wrap=_Znwj,--wrap=_Znaj,--undefined=clkit_wrapped_new
# A shared object's templates call its own copy of clkit, so another object's must not take their place.
clkit_own_functions_flag := -Wl,-Bsymbolic-functions
# For other build systems, as one word that suits programs and shared objects.
clkit_link_flags_for_all := $(clkit_wrap_flags),$(clkit_own_functions_flag:-Wl,%=%)
clkit_ldlibs = $(OPENCL_LIBS) -ldl

# Flags on the command line apply to the library too. Those of a Makefile reach that project alone.
clkit_from_command_line = $(findstring command,$(origin $1))

include $(clkit_mk)/layout.mk
