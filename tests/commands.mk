commands += test

test_programs := $(patsubst %/Makefile,%,$(wildcard tests/*/Makefile))

.PHONY: $(test_programs)
$(test_programs): library
	+@$(make_project) $@

## make test [only=NAME]: run the tests, or those of the folders and files in tests/ with NAME in their name
test: all $(foreach folder,$(test_programs),$(if $(or $(findstring $(only),$(folder)),$(if $(only),,all)),$(folder)))
	@"$$(sh tests/find-python.sh pytest numpy scipy || sh tests/find-python.sh pytest || echo python3)" tests/run.py $(clkit_bin) $(call clkit_quote,$(value only))
