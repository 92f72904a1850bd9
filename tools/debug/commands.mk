commands += compile_commands.json

include shared/mk/editor.mk
edited := $(sort $(programs) $(patsubst %/Makefile,%,$(wildcard tools/*/Makefile tests/*/Makefile bench/*/Makefile)))

## make compile_commands.json: tell editors how each file is compiled
compile_commands.json:
	@{ $(MAKE) -s -f shared/mk/library.mk -f shared/mk/editor.mk print-compile-entries; \
	  for folder in $(edited); do $(MAKE) -s -C $$folder print-compile-entries; done; } | $(clkit_json_array) >$@
