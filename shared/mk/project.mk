# Builds the project in the current folder into one program.

# The folder's path below the SDK, such as src/template, or its name if it is elsewhere.
clkit_project := $(if $(clkit_inside),$(clkit_here:$(clkit_sdk)/%=%),$(notdir $(clkit_here)))
ifneq ($(strip $(foreach sign,? : ; % $$ = * [ \ ' " & < > ( ) $(clkit_hash),$(findstring $(sign),$(clkit_project)))),)
$(error make cannot handle this folder's name; rename it without spaces or punctuation)
endif

EXECUTABLE ?= $(notdir $(clkit_project))
clkit_name := $(strip $(EXECUTABLE))
clkit_uses := $(strip $(USES))
ifneq ($(words $(clkit_name)),1)
$(error EXECUTABLE must be one word, not "$(EXECUTABLE)")
endif
ifneq ($(filter-out $(clkit_packages),$(clkit_uses)),)
$(error USES names "$(filter-out $(clkit_packages),$(clkit_uses))"; it may name $(clkit_packages))
endif

clkit_files := $(sort $(shell sh $(clkit_mk)/list.sh files .))
clkit_sources ?= $(filter %.cpp %.c,$(clkit_files))
clkit_kernels := $(filter %.cl,$(clkit_files))
clkit_objects_folder := $(if $(clkit_inside),,src/)$(clkit_project)
clkit_objdir := $(clkit_out)obj/$(clkit_build)/$(clkit_objects_folder)
clkit_label := $(if $(clkit_inside),$(clkit_project)/)
clkit_embed_symbol := clkit_project_files
clkit_program ?= $(clkit_bin)/$(clkit_name)

clkit_cppflags += $(foreach package,$(clkit_uses),$(clkit_cppflags.$(package)))
clkit_ldlibs += $(foreach package,$(clkit_uses),$(clkit_ldlibs.$(package)))
clkit_absent := $(foreach package,$(call clkit_missing,$(clkit_uses)),$(clkit_package.$(package)))

.DEFAULT_GOAL := all
include $(clkit_mk)/compile.mk
include $(clkit_mk)/opencl.mk

clkit_commands := all run lint clean help print-executable
include $(wildcard $(clkit_mk)/debug.mk)
.PHONY: $(clkit_commands) clkit-late-settings

ifneq ($(clkit_absent),)
all run lint:
	@echo "Skipping $(clkit_project): it needs the package $(clkit_absent)."
else
# The recipe keeps make from saying that there was nothing to do. With its +, `make -q` does not count it.
all: $(clkit_program)
	+@:
run: $(clkit_program)
	@$(clkit_program) $(args)
lint: $(clkit_lint_stamps)
	@:
endif

# These two name files and rules, so make must know them when it reads the include.
clkit_set_late = $(call clkit_differ,$(EXECUTABLE) $(USES),$(clkit_name) $(clkit_uses))
$(clkit_objects) $(clkit_program): | clkit-late-settings
clkit-late-settings:
	$(if $(clkit_set_late),$(error $(clkit_project)/Makefile: set EXECUTABLE and USES above the include))

# Inside the folder, `make myproject` works as it does at the top.
clkit_alias := $(filter-out $(clkit_commands) Makefile $(clkit_files),$(notdir $(clkit_project)))
.PHONY: $(clkit_alias)
$(clkit_alias): all

# The top-level make has just built the library, and says which one. A Makefile may have chosen another.
ifeq ($(clkit_prebuilt)$(filter $(clkit_build),$(clkit_library_ready)),)
clkit_choices := $(foreach choice,CXX dbg draft asan arch CROSS_COMPILE SYSROOT,\
  $(if $(filter undefined,$(origin $(choice))),,$(choice)=$(call clkit_quote,$($(choice)))))
$(clkit_library): clkit-changed
	@$(MAKE) -C $(clkit_library_home) -f $(clkit_mk:$(clkit_library_home)%=%)/library.mk $(clkit_choices)
endif

# All toolchains link to one place in bin/, so the record of a link is kept by that place.
clkit_link_records := $(clkit_out)obj/links
clkit_link_record := $(clkit_program:$(clkit_out)bin/%=$(clkit_link_records)/%)
clkit_link = $(CXX) $(clkit_ldflags) $(LDFLAGS) $(clkit_objects) $(clkit_library) $(LDLIBS) $(clkit_ldlibs)
# A package or an archive may bring a library that is new, and yet older than the program.
clkit_linked = $(clkit_link) $(if $(clkit_prebuilt),$(shell stat -L -c '%s %Y' $(clkit_prebuilt)))

$(clkit_program): | $(filter $(clkit_stub),$(OPENCL_LIBS))
$(clkit_program): $(clkit_objects) $(clkit_library) $$(call clkit_if_changed,$$(clkit_link_record),$$(clkit_linked))
	$(if $(clkit_sources),,$(error $(clkit_project) has no .cpp or .c file))
	$(if $(wildcard $@/.),$(error $@ is a folder. Give $(clkit_project) another EXECUTABLE))
	$(if $(clkit_inside),@sh $(clkit_mk)/claim.sh $(clkit_root) $(clkit_project) $(clkit_name))
	@mkdir -p $(@D) $(dir $(clkit_link_record))
	$(call clkit_step,LINK,$(patsubst $(clkit_out)%,%,$@)) \
	$(clkit_link) -o $(clkit_private) && mv -f $(clkit_private) $@
	@$(call clkit_record,$(clkit_link_record),$(clkit_linked))

# Removes the programs that were linked from this project's objects, whatever they were called.
clkit_own_objects := $(clkit_objdir:$(clkit_out)obj/$(clkit_build)/%=%)
clean:
	@for record in $$(grep -rlsF /$(clkit_own_objects)/embedded-kernels.o $(clkit_link_records)); do \
	  program=$${record#$(clkit_link_records)/}; \
	  rm -f $$record $(clkit_out)bin/$${program%.command}; \
	done
	@rm -rf $(clkit_out)obj/linux*/*/$(clkit_own_objects)

ifneq ($(filter clean,$(MAKECMDGOALS)),)
.NOTPARALLEL:
endif

print-executable:
	@echo $(clkit_name)

## make: build this project; dbg=1 for a debug build, verbose=1 to see the commands
## make run [args="..."]: build it and run it
## make lint: check it with clang-tidy, and with warnings as errors
## make clean: remove its objects and its program
help:
	@awk -f $(clkit_mk)/help.awk $(filter %.mk,$(MAKEFILE_LIST))
