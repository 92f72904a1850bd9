# Builds libclkit.a. Runs in the SDK's top folder: make -f shared/mk/library.mk

clkit_root := ./
include shared/mk/toolchain.mk
include shared/mk/packages.mk

# One library serves every project, so it must not depend on who asked for it.
$(foreach flags,$(clkit_user_flags),$(if $(call clkit_from_command_line,$(flags)),,$(eval $(flags) :=)))

files := $(sort $(shell sh shared/mk/list.sh files shared/clkit))
unavailable := $(foreach package,$(call clkit_missing,image mesh),$(clkit_sources.$(package)))

clkit_sources := $(filter-out $(unavailable),$(filter %.cpp,$(files)))
clkit_kernels := $(filter %.cl %.h,$(files))
clkit_objdir := obj/$(clkit_build)
clkit_embed_symbol := clkit_library_files
clkit_embed_drop := shared/

.DEFAULT_GOAL := library
include shared/mk/compile.mk

.PHONY: library lint
library: $(clkit_library)
	@:
lint: $(clkit_lint_stamps)
	@:

# q, not r: objects from different folders may share a name.
$(clkit_library): $(clkit_objects) $$(call clkit_if_changed,$$@,$$(clkit_objects))
	$(call clkit_step,AR,$(@F)) \
	$(AR) qcs $(clkit_private) $(clkit_objects) && mv -f $(clkit_private) $@
	@$(call clkit_record,$@,$(clkit_objects))
