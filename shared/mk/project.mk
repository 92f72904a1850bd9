# Builds the project in the current folder.

ifneq ($(strip $(foreach sign,? : ; % $$ = * [ \ ' " & < > ( ) $(clkit_hash),$(findstring $(sign),$(clkit_project)))),)
$(error make cannot handle this folder's name; rename it without spaces or punctuation)
endif

EXECUTABLE ?= $(notdir $(clkit_project))
clkit_name := $(strip $(EXECUTABLE))
clkit_libraries := $(strip $(LIBRARIES))
ifneq ($(words $(clkit_name)),1)
$(error EXECUTABLE must be one word, not "$(EXECUTABLE)")
endif
ifneq ($(filter-out $(clkit_packages),$(USES)),)
$(error USES names "$(filter-out $(clkit_packages),$(USES))"; it may name $(clkit_packages))
endif

# These name files and rules, so make must know them when it reads the include.
clkit_early_settings = $(EXECUTABLE) / $(USES) / $(KIND) / $(LIBRARIES)
clkit_settings_read := $(clkit_early_settings)

# What the makes that this one runs must share with it. A Makefile may have chosen them.
clkit_choices := $(foreach choice,CXX dbg draft asan arch CROSS_COMPILE SYSROOT,\
  $(if $(filter undefined,$(origin $(choice))),,$(choice)=$(call clkit_quote,$($(choice)))))

.DEFAULT_GOAL := all
include $(clkit_mk)/kinds.mk
include $(clkit_mk)/libraries.mk

clkit_files := $(sort $(shell sh $(clkit_mk)/list.sh files .))
clkit_sources ?= $(filter $(clkit_source_patterns),$(clkit_files))
clkit_test_patterns ?= %_test.cpp %_test.cc %_test.cxx
clkit_tests := $(filter $(clkit_test_patterns),$(clkit_sources))
clkit_kernels := $(filter %.cl,$(clkit_files))
clkit_objects_folder := $(if $(clkit_inside),,src/)$(clkit_project)
clkit_objdir := $(clkit_out)obj/$(clkit_build)/$(clkit_objects_folder)
clkit_test_objects := $(clkit_tests:%=$(clkit_objdir)/%.o)
clkit_joined := $(clkit_objdir)/joined.o
clkit_label := $(if $(clkit_inside),$(clkit_project)/)
clkit_embed_symbol := $(if $(clkit_archive),,clkit_project_files)

clkit_uses := $(sort $(USES) $(call clkit_gather,uses)) $(clkit_needs.$(clkit_kind))
clkit_cppflags += $(foreach package,$(clkit_uses),$(clkit_cppflags.$(package)))
clkit_ldlibs += $(foreach package,$(clkit_uses),$(clkit_ldlibs.$(package)))
clkit_absent := $(foreach package,$(call clkit_missing,$(clkit_uses)),$(clkit_package.$(package)))
clkit_obstacle := $(or $(strip $(clkit_obstacle)),$(if $(clkit_absent),it needs the package $(clkit_absent)))

include $(clkit_mk)/compile.mk
include $(clkit_mk)/opencl.mk
include $(clkit_mk)/link.mk

clkit_commands := all run lint clean help print-executable print-kind print-outputs
include $(clkit_mk)/debug.mk
include $(clkit_mk)/test.mk
.PHONY: $(clkit_commands) clkit-late-settings clkit-libraries

ifneq ($(clkit_obstacle),)
all run lint:
	@echo "Skipping $(clkit_project): $(clkit_obstacle)."
else
# The recipe keeps make from saying that there was nothing to do. With its +, `make -q` does not count it.
all: $(clkit_outputs)
	+@:
run: $(clkit_program)
	$(if $(clkit_archive),$(error $(clkit_project) is a library, which cannot run. `make test` runs its tests))
	@$(clkit_launch) $(args)
lint: $(clkit_lint_stamps)
	@:
endif

$(clkit_objects) $(clkit_program): | clkit-late-settings
clkit-late-settings:
	$(if $(call clkit_differ,$(clkit_early_settings),$(clkit_settings_read)),\
	  $(error $(clkit_project)/Makefile: set EXECUTABLE, KIND, LIBRARIES and USES above the include))

# Inside the folder, `make myproject` works as it does at the top.
clkit_alias := $(filter-out $(clkit_commands) Makefile $(clkit_files),$(notdir $(clkit_project)))
.PHONY: $(clkit_alias)
$(clkit_alias): all

# The top-level make has just built the library, and says which one. A Makefile may have chosen another.
ifeq ($(clkit_prebuilt)$(filter $(clkit_build),$(clkit_library_ready)),)
$(clkit_library): clkit-changed
	@$(MAKE) -C $(clkit_library_home) -f $(clkit_mk:$(clkit_library_home)%=%)/library.mk $(clkit_choices)
endif

# A library project may generate a header, so it comes before any compile.
ifneq ($(clkit_library_folders),)
$(clkit_objects): | clkit-libraries
$(clkit_library_objects): clkit-libraries
	+@:
clkit-libraries: $(clkit_library)
	@for folder in $(clkit_library_folders); do \
	  $(MAKE) -C $$folder $(clkit_library_choices) clkit_libraries_ready=1 \
	    $(if $(filter $(clkit_root),$(clkit_library_home)),clkit_library_ready=$(clkit_build)) || exit; \
	done
endif

ifneq ($(filter clean,$(MAKECMDGOALS)),)
.NOTPARALLEL:
endif

print-executable:
	@echo $(clkit_name)
print-kind:
	@echo $(clkit_kind)
print-outputs:
	@printf '%s\n' $(clkit_outputs)

## make: build this project; dbg=1 for a debug build, verbose=1 to see the commands
## make run [args="..."]: build it and run it
## make lint: check it with clang-tidy, and with warnings as errors
## make clean: remove its objects and what was linked from them
help:
	@awk -f $(clkit_mk)/help.awk $(filter %.mk,$(MAKEFILE_LIST))
