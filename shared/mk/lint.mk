# make lint for clkit_sources. Each folder has a stamp for each language, so only what changed is checked again.

# Spelt as in $@, which has no leading ./
clkit_lint_home := $(clkit_out:./%=%)obj/$(clkit_platform)/lint-$(notdir $(clkit_build))

# $(call clkit_lint_stamp,SOURCE). Projects that share a folder, as the benchmarks do, share its stamp.
clkit_lint_stamp = $(clkit_lint_home)$(abspath /$(clkit_objects_folder)/$(dir $1)linted$(suffix $1))
clkit_lint_sources = $(addprefix $(clkit_source_dir),\
  $(foreach source,$(clkit_sources),$(if $(filter $@,$(call clkit_lint_stamp,$(source))),$(source))))
clkit_lint_stamps := $(sort $(foreach source,$(filter $(clkit_source_patterns),$(clkit_sources)),$(call clkit_lint_stamp,$(source))))

clkit_lint_command = $(clkit_command$(suffix $@))
clkit_lint_flags = $(if $(filter %.c,$@),$(clkit_c_flags),$(clkit_cxx_flags))
clkit_lint_record = $(clkit_lint_command) $(clkit_lint_sources)

ifneq ($(filter lint,$(MAKECMDGOALS)),)
$(call clkit_stale,$(clkit_lint_stamps)): clkit-changed
$(clkit_lint_stamps): $$(call clkit_if_changed,$$@,$$(clkit_lint_record))
	@mkdir -p $(@D) && rm -f $@
	$(call clkit_step,LINT,'$(clkit_label)$(patsubst ./%,%,$(dir $(firstword $(clkit_lint_sources))))*$(suffix $@)') \
	sh $(clkit_mk)/lint.sh $@ $(call clkit_quote,$(clkit_lint_command)) $(call clkit_quote,$(clkit_lint_flags)) \
	  $(clkit_lint_sources)
	@$(call clkit_record,$@,$(clkit_lint_record)) && \
	$(call clkit_record_inputs,$(clkit_lint_sources) $(wildcard $(clkit_root).clang-tidy)) && touch $@
endif
