# The entries of compile_commands.json for clkit_sources, each as one word for the shell.

clkit_json_string = "$(subst ",\",$(subst \,\\,$1))"
clkit_compile_entries = $(foreach source,$(clkit_sources),$(call clkit_quote,\
  {"directory": $(call clkit_json_string,$(CURDIR))$(clkit_comma) "file": "$(source)"$(clkit_comma) \
  "command": $(call clkit_json_string,$(strip $(clkit_command$(suffix $(source))) -c $(source)))}))

# Makes an array of the entries on its input, which has one to a line.
clkit_json_array := awk 'BEGIN { print "[" } /"file"/ { printf "%s%s", comma, $$0; comma = ",\n" } END { print "\n]" }'

.PHONY: print-compile-entries
print-compile-entries:
	@printf '%s\n' $(clkit_compile_entries)
