# A project's own tests: its *_test.cpp files, linked with GoogleTest and the rest of the project.

clkit_test_program := $(clkit_bin)/$(clkit_name)_test

ifeq ($(clkit_tests),)
# As patterns, these give way to a Makefile's own rule of that name.
te%t gdb-te%t sanitize-te%t:
	$(error $(clkit_project) has no tests. Add a file named NAME_test.cpp; docs/growing.md has one)
else ifeq ($(clkit_obstacle),)
clkit_commands += test gdb-test sanitize-test

# Without its main(), GoogleTest's starts the program.
clkit_tested := $(clkit_objdir)/tested.o
$(clkit_tested): $(clkit_joined)
	@$(clkit_prefix)objcopy --localize-symbol=main $< $(clkit_private) && mv -f $(clkit_private) $@

clkit_test_link = $(call clkit_link_as,program,$(clkit_test_objects) $(clkit_tested) -lgtest_main -lgtest) $(clkit_test_libs) -o
clkit_test_record := $(call clkit_record_of,$(clkit_test_program))
$(clkit_test_program): | $(filter $(clkit_stub),$(OPENCL_LIBS))
$(clkit_test_program): $(clkit_test_objects) $(clkit_tested) $(clkit_linked_libraries) \
    $$(call clkit_if_relinked,$$(clkit_test_record),$$(clkit_test_link))
	$(call clkit_relink,$(clkit_test_record),$(clkit_test_link))

.PHONY: clkit-gtest
$(clkit_test_objects): | clkit-gtest
clkit-gtest:
	$(if $(call clkit_missing,gtest),$(error make test needs the package $(clkit_package.gtest)))

## make test [args="..."]: build the *_test.cpp files with GoogleTest, and run them
test: $(clkit_test_program)
	@$(if $(clkit_arch),echo 'Copy $< to the board and run it there.',$< $(args))

## make gdb-test, make sanitize-test: the same in gdb, or under Oclgrind
gdb-test: $(call clkit_to_debug,$(clkit_test_program))
	$(call clkit_gdb,$(clkit_test_program))
sanitize-test: $(clkit_test_program)
	@$(call clkit_sanitize,$<)
else
clkit_commands += test gdb-test sanitize-test
test gdb-test sanitize-test: all
endif
