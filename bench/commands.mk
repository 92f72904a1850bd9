commands += bench

benchmarks := $(patsubst %/Makefile,%,$(wildcard bench/*/Makefile))
# only=gemm need not build the other folders. A case's name, such as sgemm-4096, could be in any.
chosen_benchmarks := $(or $(strip $(foreach folder,$(benchmarks),\
  $(if $(findstring $(only),$(notdir $(folder))),$(folder)))),$(benchmarks))

.PHONY: $(benchmarks)
$(benchmarks): library
	+@$(make_project) $@

## make bench [only=NAME] [sweep=1 [seed=N]] [csv=FILE] [args="..."]: time the library beside each peer that is installed
bench: $(chosen_benchmarks)
	@sh bench/run.sh $(call clkit_quote,$(value only)) $(call clkit_quote,$(value csv)) \
	  '$(chosen_benchmarks:bench/%=$(clkit_bin)/bench/%)' \
	  $(if $(filter-out 0,$(call typed,sweep)),--sweep) $(if $(call typed,seed),--seed=$(call clkit_quote,$(value seed))) $(args)
