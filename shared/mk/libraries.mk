# LIBRARIES: the library projects that this one uses, and those that they use.

# libraries.sh asks each of them for these words, with its paths as they are seen from clkit_seen_as.
clkit_from_user = $(foreach path,$1,$(if $(filter /%,$(path)),,$(clkit_seen_as)/)$(path))
clkit_link_word = $(if $(filter -L%,$1),-L$(call clkit_from_user,$(1:-L%=%)),$(if \
  $(filter-out -%,$(wildcard $1)),$(call clkit_from_user,$1),$1))
clkit_passed_on = $(filter -L% -Wl$(clkit_comma)-rpath% -fopenmp,$(subst -L ,-L,$(LDFLAGS))) $(subst -L ,-L,$(LDLIBS))
clkit_facts = kind:$(clkit_kind) $(addprefix needs:,$(LIBRARIES)) $(addprefix uses:,$(USES)) \
  object:$(call clkit_from_user,$(clkit_joined)) \
  $(addprefix include:,$(clkit_seen_as) $(call clkit_from_user,$(clkit_include_dirs))) \
  $(foreach word,$(clkit_passed_on),link:$(call clkit_link_word,$(word)))

.PHONY: print-facts
print-facts:
	@printf '%s\n' $(call clkit_quote,$(clkit_facts))

# These goals must work while a library is missing.
clkit_needs_libraries := $(filter-out clean help print-facts print-executable print-kind,$(or $(MAKECMDGOALS),all))

ifneq ($(and $(clkit_libraries),$(clkit_needs_libraries)),)
clkit_library_choices := $(clkit_choices) $(shell sh $(clkit_mk)/linked.sh $(clkit_root))
clkit_gathered := $(shell choices=$(call clkit_quote,$(clkit_library_choices)) \
  sh $(clkit_mk)/libraries.sh $(clkit_root) $(notdir $(clkit_project)) $(foreach name,$(clkit_libraries),$(call clkit_quote,$(name))))
ifneq ($(.SHELLSTATUS),0)
$(error $(clkit_gathered))
endif
endif

clkit_gather = $(patsubst $1:%,%,$(filter $1:%,$(clkit_gathered)))
clkit_library_objects := $(call clkit_gather,object)
clkit_library_includes := $(addprefix -I,$(call clkit_gather,include))
clkit_library_libs := $(call clkit_gather,link)

# They come in the order of their needs, so none has to build another.
ifeq ($(clkit_libraries_ready),)
clkit_library_folders := $(call clkit_gather,folder)
endif
