# A project's commands for finding bugs. docs/debugging.md is the guide.

clkit_commands += gdb sanitize

# Where the kernel files that messages name can be found: the project's, then the library's.
clkit_kernel_folders = . $(clkit_include_dirs) $(clkit_root)shared

## make gdb [args="..."] [GDBFLAGS="..."]: start the debug build in gdb, which can stop inside kernels
ifeq ($(dbg),1)
gdb: $(clkit_program)
	@sh $(clkit_mk)/gdb.sh $(addprefix --directory=,$(clkit_kernel_folders)) $(GDBFLAGS) --args $< $(args)
else
gdb:
	@$(MAKE) dbg=1 gdb
endif

## make sanitize [args="..."]: run --quick under Oclgrind, and fail on races, bad or unwritten addresses and divergent barriers
sanitize: $(clkit_program)
	@sh $(clkit_mk)/sanitize.sh '$(clkit_kernel_folders)' $< --quick $(args)

## make compile_commands.json: tell editors how each file is compiled
include $(clkit_mk)/editor.mk
.PHONY: compile_commands.json
compile_commands.json:
	@printf '%s\n' $(clkit_compile_entries) | $(clkit_json_array) >$@
