# The entries of compile_commands.json for clkit_sources and clkit_kernels.

clkit_json_text = $(subst ",\",$(subst \,\\,$1))
clkit_compile_entries = $(foreach source,$(clkit_sources),$(call clkit_quote,\
  {"directory": "$(call clkit_json_text,$(CURDIR))"$(clkit_comma) "file": "$(source)"$(clkit_comma) \
  "command": "$(call clkit_json_text,$(strip $(clkit_command$(suffix $(source))) -c $(source)))"}))

# A kernel as a plain GPU's compiler would get it from Program.
clkit_kernel_command = clang -x cl -cl-std=CL1.2 -nogpulib -Xclang -cl-ext=+cl_khr_fp16,+cl_khr_int64_base_atomics \
  -Dasm=__asm__ -D__OPENCL_VERSION__=120 -DCLKIT_MALI=0 -DCLKIT_SIMULATOR=0 -DCLKIT_VECTOR_BYTES=16 \
  -DCLKIT_LARGEST_GROUP=1024 -Wno-macro-redefined -Wno-pragma-once-outside-header \
  $(addprefix -I,$(clkit_include_dirs) . $(clkit_root)shared) -include clkit/cl/prelude.h

clkit_print_entries = printf '%s\n' $(clkit_compile_entries); \
  directory=$(call clkit_quote,$(call clkit_json_text,$(CURDIR))) \
  command=$(call clkit_quote,$(call clkit_json_text,$(clkit_kernel_command))) \
  awk -f $(clkit_mk)/kernel-entries.awk $(filter %.cl,$(clkit_kernels))

# Makes an array of the entries on its input, which has one to a line.
clkit_json_array := awk 'BEGIN { print "[" } /"file"/ { printf "%s%s", comma, $$0; comma = ",\n" } END { print "\n]" }'

.PHONY: print-compile-entries
print-compile-entries:
	@$(clkit_print_entries)
