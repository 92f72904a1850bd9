# Builds the old SDK's helpers into the obj/ of the current folder, which is usually the SDK's top one.

clkit_source_dir := $(patsubst %shared/legacy/library.mk,%,$(lastword $(MAKEFILE_LIST)))
clkit_root := $(or $(clkit_source_dir),./)
include $(clkit_root)shared/legacy/toolchain.mk

CPPFLAGS :=
CXXFLAGS :=
# With -I, a change to a header is noticed.
clkit_cxx_flags += $(subst -isystem ,-I,$(clkit_legacy_cppflags))

clkit_sources := $(addprefix shared/legacy/src/,$(sort $(notdir $(wildcard $(clkit_legacy)/src/*.cpp))))
clkit_objdir := obj/$(clkit_build)

.DEFAULT_GOAL := library
include $(clkit_mk)/compile.mk

helpers := $(filter-out $(clkit_legacy_hooks),$(clkit_compiled))

.PHONY: library lint old-names
library: $(clkit_legacy_archive) $(clkit_legacy_hooks)
	+@:
lint: $(clkit_lint_stamps)
	@:

$(clkit_legacy_archive): $(helpers) $$(call clkit_if_changed,$$@,$$(helpers))
	$(call clkit_step,AR,$(@F)) $(AR) qcs $(clkit_private) $(helpers) && mv -f $(clkit_private) $@
	@$(call clkit_record,$@,$(helpers))

# For projects with rules of their own: one archive with all that the helpers need, by each of its old names.
whole := common/lib/liboclUtil_$(LIB_ARCH)$(LIBSUFFIX).a
aliases := $(patsubst %,common/lib/lib%$(LIBSUFFIX).a,shrutil_$(LIB_ARCH) oclUtil shrutil)

old-names: $(whole)
	@$(foreach alias,$(aliases),ln -sf $(<F) $(alias);)

$(whole): $(clkit_library) $(helpers)
	@mkdir -p $(@D)
	$(call clkit_step,AR,$@) \
	cp $< $(clkit_private) && $(AR) qs $(clkit_private) $(helpers) && mv -f $(clkit_private) $@
