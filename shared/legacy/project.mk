# The variables and targets of the old common_opencl.mk, on top of the rules in shared/mk/.

clkit_own_default_goal := $(.DEFAULT_GOAL)

# The old rules discarded these if they were set above the include.
ifeq ($(origin CXX),file)
CXX := g++
endif
ifeq ($(origin CC),file)
CC := gcc
endif
LINK = $(CXX)
CXXFLAGS = $(clkit_legacy_cxxflags)
CFLAGS = $(clkit_legacy_cflags)
LIB = $(if $(filter 1,$(USEGLLIB)),-lGL -lGLU -lX11 -lXmu -lGLEW) $(if $(filter 1,$(USEGLUT)),-lglut)

include $(clkit_root)shared/legacy/toolchain.mk
include $(clkit_mk)/packages.mk

# Places. Values may have trailing blanks.

OSLOWER := linux
BINSUBDIR := $(clkit_config)
VERBOSE := $(if $(filter 1,$(verbose)),,@)
OCLBINDIR ?= $(clkit_out)bin
OCLCOMMONDIR ?= $(clkit_out)common
BINDIR ?= $(strip $(OCLBINDIR))/$(if $(filter 1,$(i386)),linux,$(clkit_platform))
SHAREDDIR := $(clkit_root)shared
OCLLIBDIR := $(strip $(OCLCOMMONDIR))/lib
LIBDIR := $(OCLLIBDIR)
TARGETDIR := $(strip $(BINDIR))/$(BINSUBDIR)

clkit_source_dir := $(strip $(SRCDIR))
clkit_sources := $(notdir $(CCFILES) $(CFILES))
clkit_program = $(TARGETDIR)/$(clkit_name)
override clkit_kernels :=
override clkit_kind := program
override clkit_libraries :=
override clkit_early_settings = $(EXECUTABLE)
clkit_test_patterns :=
ifdef ROOTOBJDIR
override clkit_objdir := $(strip $(ROOTOBJDIR))/$(BINSUBDIR)
endif
ifeq ($(filter $(clkit_out)bin/%,$(TARGETDIR)),)
override clkit_link_record = $(clkit_out)obj/links/elsewhere/$(clkit_project)/$(BINSUBDIR)
endif

include $(clkit_mk)/project.mk

OBJDIR := $(clkit_objdir)
OBJS += $(clkit_compiled)
TARGET := $(clkit_program)
LINKLINE = $(clkit_link) -o $(TARGET)

# Compiling. Flags are expanded late, because projects append to them below the include.

# Compilers once let a function end without its return. With these flags they still do.
ifneq ($(findstring clang,$(CXX)),)
clkit_lenient_cxx := -fno-strict-return -Wno-reserved-user-defined-literal
else
clkit_lenient_cxx := -fpermissive -fsanitize=unreachable -fsanitize-undefined-trap-on-error
endif
clkit_lenient_c := -fcommon -fgnu89-inline \
  $(addprefix -Wno-error=,implicit-function-declaration implicit-int int-conversion incompatible-pointer-types)

INCDIR ?= .
clkit_legacy_flags = $(INCLUDES) $(addprefix -I,$(INCDIR)) $(clkit_legacy_cppflags) -DUNIX \
  -Wno-unused-parameter $(if $(filter release,$(clkit_config)),-O3 -fno-strict-aliasing) $(COMMONFLAGS)
clkit_legacy_cxxflags = -std=gnu++14 -Wno-narrowing -Wno-cast-function-type $(clkit_lenient_cxx) $(clkit_legacy_flags)
clkit_legacy_cflags = -std=gnu11 $(clkit_lenient_c) $(clkit_legacy_flags)

# Flags on the command line come on top of those, where make would let them take their place.
clkit_cxx_flags += $(if $(call clkit_from_command_line,CXXFLAGS),$(clkit_legacy_cxxflags) $(CXXFLAGS))
clkit_c_flags += $(if $(call clkit_from_command_line,CFLAGS),$(clkit_legacy_cflags) $(CFLAGS))
clkit_command.cpp = sh $(clkit_legacy)/compile.sh $(CXX) $(clkit_cxx_flags)

# The compiler does not list the headers that it finds through -isystem.
clkit_common_inputs = $(C_DEPS) $(wildcard $(clkit_legacy)/include/*.h $(clkit_legacy)/include/CL/*)

# Linking.

clkit_helpers := $(clkit_library_home)$(clkit_legacy_archive)
clkit_hooks := $(clkit_library_home)$(clkit_legacy_hooks)
clkit_way_home := $(clkit_objdir)/way-home.o
clkit_other_objects = $(filter-out $(clkit_compiled),$(OBJS))

# The helpers and OpenCL are linked anyway, and distributions have one name for GLEW.
clkit_legacy_libs = $(patsubst -lGLEW_%,-lGLEW,$(filter-out -loclUtil% -lshrutil% -lOpenCL,$(LIB)))
clkit_ldflags += -Wl,--wrap=clBuildProgram,--wrap=clCreateCommandQueue,--wrap=clEnqueueWaitForEvents \
  -Wl,--wrap=clCreateProgramWithSource $(clkit_hooks) $(clkit_way_home)
clkit_ldlibs = $(clkit_other_objects) -L$(OCLLIBDIR) $(clkit_legacy_libs) $(clkit_helpers) $(clkit_library) \
  $(OPENCL_LIBS) -ldl

clkit_own_libraries = $(wildcard $(patsubst -l%,$(OCLLIBDIR)/lib%.a,$(filter -l%,$(clkit_legacy_libs))))
$(clkit_program): $(clkit_helpers) $(clkit_hooks) $(clkit_way_home) $$(clkit_other_objects) $$(clkit_own_libraries)

$(clkit_hooks): $(clkit_helpers)
	+@:
$(clkit_helpers): clkit-changed
	@$(MAKE) -C $(clkit_library_home) -f $(clkit_legacy:$(clkit_library_home)%=%)/library.mk \
	  $(foreach switch,dbg i386 x86_64,$(switch)=$($(switch)))

# The path from the program's folder to the project's, by which shrFindFilePath finds the project's files.
clkit_path_home := $(shell realpath -m --relative-to=$(call clkit_quote,$(TARGETDIR)) .)
$(clkit_way_home): $$(call clkit_if_changed,$$@,$$(clkit_path_home))
	@mkdir -p $(@D)
	@echo $(call clkit_quote,const char clkit_way_home[] = "$(clkit_path_home)";) | \
	  $(CC) $(clkit_cflags) -c -x c - -o $@
	@$(call clkit_record,$@,$(clkit_path_home))

# Targets.

ifneq ($(strip $(STATIC_LIB)),)
TARGETDIR := $(OCLLIBDIR)
TARGET := $(TARGETDIR)/$(basename $(strip $(STATIC_LIB)))_$(LIB_ARCH)$(LIBSUFFIX).a
.DEFAULT_GOAL := $(TARGET)
$(TARGET): $$(OBJS) $$(call clkit_if_changed,$$@,$$(OBJS))
	@mkdir -p $(@D)
	$(call clkit_step,AR,$(@F)) $(AR) qcs $(clkit_private) $(OBJS) && mv -f $(clkit_private) $@
	@$(call clkit_record,$@,$(OBJS))
endif

ifneq ($(clkit_own_default_goal),)
.DEFAULT_GOAL := $(clkit_own_default_goal)
endif

.PHONY: tidy clobber clkit-clean-target

## make tidy: remove editors' backups: NAME~, #NAME# and .#NAME
tidy:
	@find . ! -type d \( -name '*~' -o -name '#*#' -o -name '.#*' \) -delete

clean: tidy clkit-clean-target
clkit-clean-target:
	@rm -f $(foreach output,$(TARGET) $(clkit_objects) $(clkit_way_home),$(output) $(addprefix $(output).,d command inputs))

## make clobber: clean, and remove the helper library too
clobber: clean
	@rm -rf $(patsubst %,$(clkit_library_home)obj/linux*/*/%,shared/legacy liblegacy.a) \
	  $(patsubst %,$(clkit_out)common/lib/lib%*.a,oclUtil shrutil)
