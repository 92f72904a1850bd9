# Links a project's objects into its files in bin/.

# All toolchains link to one place in bin/, so the record of a link is kept by that place.
clkit_link_records := $(clkit_out)obj/links
clkit_record_of = $(1:$(clkit_out)bin/%=$(clkit_link_records)/%)
clkit_link_record := $(call clkit_record_of,$(clkit_program))

# A package or an archive may bring a library that is new, and yet older than the program.
clkit_prebuilt_stamp = $(if $(clkit_prebuilt),$(shell stat -L -c '%s %Y' $(clkit_prebuilt)))

# $(call clkit_if_relinked,RECORD,COMMAND) is a prerequisite, and $(call clkit_relink,RECORD,COMMAND) the recipe.
clkit_if_relinked = $(call clkit_if_changed,$1,$2 $(clkit_prebuilt_stamp))
define clkit_relink
$(if $(wildcard $@/.),$(error $@ is a folder. Give $(clkit_project) another EXECUTABLE))
@mkdir -p $(@D) $(dir $1)
$(call clkit_step,LINK,$(patsubst $(clkit_out)%,%,$@)) $2 $(clkit_private) && mv -f $(clkit_private) $@
@$(call clkit_record,$1,$2 $(clkit_prebuilt_stamp))
endef

clkit_own_objects = $(filter-out $(clkit_test_objects),$(clkit_objects))
clkit_linked_libraries = $(clkit_library_objects) $(clkit_library)

# $(call clkit_link_as,KIND,OBJECTS)
clkit_link_as = $(CXX) $(clkit_ldflags) $(clkit_ldflags.$1) $(LDFLAGS) $2 $(clkit_linked_libraries) \
  $(LDLIBS) $(clkit_library_libs) $(clkit_ldlibs)
clkit_link = $(call clkit_link_as,$(clkit_kind),$(clkit_own_objects))

$(clkit_program): | $(filter $(clkit_stub),$(OPENCL_LIBS))
$(clkit_program): $(clkit_own_objects) $(clkit_linked_libraries) $$(call clkit_if_relinked,$$(clkit_link_record),$$(clkit_link) -o)
	$(if $(clkit_archive)$(filter-out $(clkit_tests),$(clkit_sources)),,$(error $(clkit_project) has no .cpp or .c file))
	$(if $(clkit_inside),@sh $(clkit_mk)/claim.sh $(clkit_root) $(clkit_project) $(clkit_name))
	$(call clkit_relink,$(clkit_link_record),$(clkit_link) -o)

# The objects as one, so that whoever takes a function from it gets the kernels too.
$(clkit_joined): $(clkit_own_objects) $$(call clkit_if_changed,$$@,$$(clkit_own_objects))
	@$(CXX) $(filter-out -fsanitize% -pthread,$(clkit_cflags)) -r -nostdlib $(clkit_own_objects) -o $(clkit_private) && \
	mv -f $(clkit_private) $@ && $(call clkit_record,$@,$(clkit_own_objects))

# It holds clkit and its LIBRARIES too, so that any build can link it. A program takes each member once.
ifdef clkit_archive
clkit_archive_command = sh $(clkit_mk)/archive.sh $(call clkit_quote,$(AR)) $(clkit_library) '$(clkit_library_objects) $(clkit_joined)'
$(clkit_archive): $(clkit_joined) $(clkit_linked_libraries) $$(call clkit_if_relinked,$$(call clkit_record_of,$$(clkit_archive)),$$(clkit_archive_command))
	$(call clkit_relink,$(call clkit_record_of,$(clkit_archive)),$(clkit_archive_command))
endif

# Removes the files that were linked from this project's objects, whatever they were called.
clkit_own_folder := $(clkit_objdir:$(clkit_out)obj/$(clkit_build)/%=%)
clean:
	@for record in $$(grep -rls "/$(clkit_own_folder)/\(embedded-kernels.o\|tested.o\|joined.o'\)" $(clkit_link_records)); do \
	  program=$${record#$(clkit_link_records)/}; \
	  rm -f $$record $(clkit_out)bin/$${program%.command}; \
	done
	@rm -rf $(clkit_out)obj/linux*/*/$(clkit_own_folder)
