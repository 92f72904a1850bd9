# Builds the project in the current folder into one program.

# The folder's path below the SDK, such as src/template. Spaces become ? so that it stays one word.
clkit_one_word = $(subst $(clkit_space),?,$1)
clkit_project := $(subst |$(call clkit_one_word,$(realpath $(clkit_root)))/,,|$(call clkit_one_word,$(CURDIR)))
clkit_project := $(subst |,,$(clkit_project))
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
clkit_headers := $(filter %.h %.clh,$(clkit_files))
clkit_objdir := $(clkit_root)obj/$(clkit_build)/$(clkit_project)
clkit_label := $(clkit_project)/
clkit_embed_symbol := clkit_project_files
clkit_program ?= $(clkit_bin)/$(clkit_name)

clkit_cppflags += $(foreach package,$(clkit_uses),$(clkit_cppflags.$(package)))
clkit_ldlibs += $(foreach package,$(clkit_uses),$(clkit_ldlibs.$(package)))
clkit_absent := $(foreach package,$(call clkit_missing,$(clkit_uses)),$(clkit_package.$(package)))

.DEFAULT_GOAL := all
include $(clkit_mk)/compile.mk

clkit_commands := all run lint clean help print-executable
include $(wildcard $(clkit_mk)/debug.mk)
.PHONY: $(clkit_commands) clkit-late-settings

ifneq ($(clkit_absent),)
all run lint:
	@echo "Skipping $(clkit_project): it needs the package $(clkit_absent)."
else
all: $(clkit_program)
	@:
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

# The top-level make has just built the library, and says which one.
ifneq ($(clkit_library_ready),$(clkit_build))
$(clkit_library): clkit-changed
	@$(MAKE) -C $(clkit_root) -f shared/mk/library.mk CXX=$(call clkit_quote,$(CXX))
endif

# The record of a link is kept by the program's name, which all toolchains share.
clkit_link_record = $(clkit_root)obj/$(clkit_platform)/$(1)-programs/$(clkit_name)
clkit_link = $(CXX) $(clkit_ldflags) $(LDFLAGS) $(clkit_objects) $(clkit_library) $(LDLIBS) $(clkit_ldlibs)
clkit_this_link := $(call clkit_link_record,$(clkit_config))

$(clkit_program): $(clkit_objects) $(clkit_library) $$(call clkit_if_changed,$$(clkit_this_link),$$(clkit_link))
	$(if $(clkit_sources),,$(error $(clkit_project) has no .cpp or .c file))
	@sh $(clkit_mk)/claim.sh $(clkit_root) $(clkit_project) $(clkit_name)
	@mkdir -p $(@D) $(dir $(clkit_this_link))
	$(call clkit_step,LINK,$(patsubst $(clkit_root)%,%,$@)) \
	$(clkit_link) -o $(clkit_private) && mv -f $(clkit_private) $@
	@$(call clkit_record,$(clkit_this_link),$(clkit_link))

# A program is removed only if it was linked from this project's objects.
clean:
	@for config in release debug; do \
	  if grep -qsF /$(clkit_project)/embedded-kernels.o $(call clkit_link_record,$$config).command; then \
	    rm -f $(dir $(clkit_bin))$$config/$(clkit_name) $(call clkit_link_record,$$config).command; \
	  fi; \
	done
	@rm -rf $(clkit_root)obj/$(clkit_platform)/*/$(clkit_project)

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
