# A project's commands for finding bugs. docs/debugging.md is the guide.

clkit_commands += gdb sanitize

# Where the files that messages name can be found: the project's, then the library's kernels and sources.
clkit_kernel_folders = . $(clkit_include_dirs) $(clkit_root)shared $(clkit_root)

# $(call clkit_gdb,COMMAND) is a recipe, and $(call clkit_to_debug,FILE) its prerequisite.
ifeq ($(dbg),1)
clkit_to_debug = $1
clkit_gdb = @sh $(clkit_mk)/gdb.sh $(addprefix --directory=,$(clkit_kernel_folders)) $(GDBFLAGS) --args $1 $(args)
else
clkit_to_debug :=
clkit_gdb = +@$(MAKE) dbg=1 $@
endif
clkit_sanitize = sh $(clkit_mk)/sanitize.sh '$(clkit_kernel_folders)' $1 $(args)

ifeq ($(clkit_kind),library)
gdb sanitize: %: %-test
else
## make gdb [args="..."] [GDBFLAGS="..."]: start the debug build in gdb, which can stop inside kernels
gdb: $(call clkit_to_debug,$(clkit_program))
	$(call clkit_gdb,$(clkit_launch))

## make sanitize [args="..."]: run --quick under Oclgrind, and fail on races, bad or unwritten addresses and divergent barriers
sanitize: $(clkit_program)
	@$(call clkit_sanitize,$(clkit_launch) $(if $(filter program,$(clkit_kind)),--quick))
endif

## make compile_commands.json: tell editors how each file is compiled
include $(clkit_mk)/editor.mk
.PHONY: compile_commands.json
compile_commands.json:
	@{ $(clkit_print_entries); } | $(clkit_json_array) >$@
