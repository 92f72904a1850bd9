# Builds for another processor: arch, CROSS_COMPILE, SYSROOT and static.

clkit_triplet.aarch64 := aarch64-linux-gnu
clkit_triplet.armhf := arm-linux-gnueabihf
clkit_triplet.i386 := i686-linux-gnu

# The notes are about an ABI change in GCC 7. The x87 unit would round unlike any device.
clkit_cflags.aarch64 := -Wno-psabi
clkit_cflags.armhf := -Wno-psabi
clkit_cflags.i386 := -m32 -msse2 -mfpmath=sse

# A prefix such as aarch64-none-linux-gnu- names the processor by itself.
clkit_processor := $(firstword $(subst -, ,$(notdir $(CROSS_COMPILE))))
clkit_arch := $(or $(arch),$(patsubst arm%,armhf,$(patsubst i686,i386,$(clkit_processor))))
clkit_triplet := $(clkit_triplet.$(clkit_arch))
clkit_platform := linux$(addprefix -,$(clkit_arch))

ifneq ($(arch),)
ifeq ($(clkit_triplet),)
$(error arch=$(arch): choose aarch64, armhf or i386, or name a compiler's prefix with CROSS_COMPILE)
endif
endif

# A relative path starts where make was typed, in every make that this one runs too.
export clkit_start := $(if $(filter 0,$(MAKELEVEL)),$(CURDIR),$(or $(clkit_start),$(CURDIR)))
clkit_anchor = $(if $(filter /%,$1),$1,$(if $(filter ~/%,$1),$(HOME)$(1:~%=%),$(clkit_start)/$1))

ifneq ($(clkit_arch),)
ifeq ($(origin CROSS_COMPILE),undefined)
clkit_prefix := $(clkit_triplet)-
else
clkit_prefix := $(if $(findstring /,$(CROSS_COMPILE)),$(call clkit_anchor,$(CROSS_COMPILE)),$(CROSS_COMPILE))
endif

# A compiler that the environment names is the PC's. One on the command line wins.
AR := $(clkit_prefix)ar
CXX := $(clkit_prefix)g++
CC := $(clkit_prefix)gcc
ifneq ($(findstring clang,$(CXX)),)
CC := $(subst clang++,clang,$(CXX))
clkit_cflags += --target=$(clkit_triplet)
endif
clkit_cflags += $(clkit_cflags.$(clkit_arch))
endif

ifneq ($(SYSROOT),)
clkit_sysroot_flags := $(shell sh $(clkit_mk)/sysroot-flags.sh $(call clkit_quote,$(call clkit_anchor,$(SYSROOT))) \
  $(CXX) $(clkit_cflags))
ifeq ($(clkit_sysroot_flags),)
$(error SYSROOT=$(SYSROOT) must be a folder that holds usr/include, with no spaces in its path)
endif
clkit_cflags += $(clkit_sysroot_flags)
endif

# The OpenCL headers, stb and tinyobjloader are the same for every processor, so the PC's will do.
clkit_cppflags += $(if $(clkit_arch)$(SYSROOT),-idirafter /usr/include)

clkit_static_runtime := $(if $(filter 1,$(static)),-static-libstdc++ -static-libgcc)
