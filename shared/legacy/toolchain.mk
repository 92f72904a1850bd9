# The toolchain as the old switches choose it, and where the helper library goes.

ifeq ($(i386)/$(filter 1,$(x86_64)),1/)
override arch := i386
# Without Debian's cross compiler, the host's own is asked for -m32.
ifeq ($(shell command -v i686-linux-gnu-g++),)
CROSS_COMPILE ?=
endif
endif

include $(clkit_root)shared/mk/toolchain.mk

clkit_legacy := $(clkit_root)shared/legacy

# Projects link the hooks as an object, since these take the place of weak ones in libclkit.a.
clkit_legacy_archive := obj/$(clkit_build)/liblegacy.a
clkit_legacy_hooks := obj/$(clkit_build)/shared/legacy/src/hooks.cpp.o

LIB_ARCH := $(or $(clkit_arch),$(patsubst i%86,i386,$(shell uname -m)))
LIBSUFFIX := $(if $(filter debug,$(clkit_config)),D)

# The 1.0 and 1.1 calls that later versions deprecate.
clkit_legacy_cppflags := -isystem $(clkit_legacy)/include -DCL_TARGET_OPENCL_VERSION=120 \
  -DCL_USE_DEPRECATED_OPENCL_1_0_APIS -DCL_USE_DEPRECATED_OPENCL_1_1_APIS
