# Builds libclkit.a into the obj/ of the current folder, which is usually the SDK's top one.

clkit_source_dir := $(patsubst %shared/mk/library.mk,%,$(lastword $(MAKEFILE_LIST)))
clkit_root := $(or $(clkit_source_dir),./)
include $(clkit_root)shared/mk/toolchain.mk
include $(clkit_mk)/packages.mk

# One library serves every project, so it must not depend on who asked for it.
CPPFLAGS :=
CXXFLAGS :=
# It calls only the 1.2 API, which every supported driver has. Each shared object keeps its copy to itself.
clkit_cxx_flags += -DCL_TARGET_OPENCL_VERSION=120 -DCLKIT_LIBRARY='"clkit"' -fvisibility=hidden

files := $(sort $(shell cd $(clkit_root) && sh shared/mk/list.sh files shared/clkit '*.h'))
unavailable := $(foreach package,$(call clkit_missing,image mesh),$(clkit_sources.$(package)))
unavailable += $(clkit_other_window_source)

clkit_sources := $(filter-out $(unavailable),$(filter %.cpp,$(files)))
clkit_kernels := $(addprefix $(clkit_source_dir),$(filter %.cl %.h,$(files)))
clkit_objdir := obj/$(clkit_build)
clkit_embed_symbol := clkit_library_files
clkit_embed_drop := $(clkit_source_dir)shared/
archive := $(clkit_objdir)/libclkit.a

.DEFAULT_GOAL := library
include $(clkit_mk)/compile.mk

.PHONY: library lint print-library print-link-flags libclkit.a libclkit-debug.a
library: $(or $(clkit_prebuilt),$(archive))
	+@:
lint: $(clkit_lint_stamps)
	@:
print-library:
	@echo $(or $(clkit_prebuilt),$(archive))
print-link-flags:
	@echo $(clkit_link_flags_for_all)

# CMakeLists.txt needs a name that it knows beforehand.
libclkit.a libclkit-debug.a: $(or $(clkit_prebuilt),$(archive))
	@cmp -s $< $@ || cp -f $< $@

# q, not r: objects from different folders may share a name.
$(archive): $(clkit_objects) $$(call clkit_if_changed,$$@,$$(clkit_objects))
	$(call clkit_step,AR,$(@F)) \
	$(AR) qcs $(clkit_private) $(clkit_objects) && mv -f $(clkit_private) $@
	@$(call clkit_record,$@,$(clkit_objects))
