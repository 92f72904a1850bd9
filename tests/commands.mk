commands += test test-tools test-released

test_programs := $(patsubst %/Makefile,%,$(wildcard tests/*/Makefile))
run_tests = "$$(sh tests/find-python.sh pytest numpy scipy || sh tests/find-python.sh pytest || echo python3)" \
  tests/run.py $(clkit_bin)
# pytest builds these if they are missing, but would not notice that they are stale.
driven_programs := $(patsubst $(clkit_bin)/%,%,$(wildcard $(addprefix $(clkit_bin)/tests/,interop toolkit views)))

.PHONY: $(test_programs)
$(test_programs): library
	+@$(make_project) $@

## make test [only=NAME]: test the library and the samples, or run the tests of the folders and files in tests/ with NAME in their name
test: all $(driven_programs) $(foreach folder,$(test_programs),$(if $(or $(findstring $(only),$(folder)),$(if $(only),,all)),$(folder)))
	@$(run_tests) $(call clkit_quote,$(value only))

## make test-tools: test the build system, the installation, the browser, and the tools for debugging and tuning
test-tools: all
	@$(run_tests) --tools

## make test-released [only=A,B]: try the released samples, headers, tuning files and weights on today's library
test-released: src/neuralNet
	@CLKIT_TEST_WHOLE_RELEASE=1 $(run_tests) released -k $(call clkit_quote,$(subst $(clkit_comma), or ,$(value only)))
