# Turns clkit_sources and clkit_kernels into clkit_objects, under clkit_objdir.
# Both the library and each project are built by these rules.

clkit_compiled := $(clkit_sources:%=$(clkit_objdir)/%.o)
clkit_embedded := $(clkit_objdir)/embedded-kernels.o
clkit_objects := $(clkit_compiled) $(clkit_embedded)

-include $(clkit_objects:=.d)

.SECONDEXPANSION:
.PHONY: clkit-changed

# An output is remade when its command differs from the one on record. Second expansion makes the
# comparison after every makefile has been read, so flags set below the include count too.
clkit_differ = $(subst x$(strip $1),,x$(strip $2))$(subst x$(strip $2),,x$(strip $1))
clkit_if_changed = $(if $(call clkit_differ,$(file <$1.command),$2),clkit-changed)
clkit_record = printf '%s\n' $(call clkit_quote,$2) >$1.command

# It is also remade when a file that went into it differs, whatever that file's date.
clkit_stale = $(shell sh $(clkit_mk)/inputs.sh stale $1)
clkit_record_inputs = sh $(clkit_mk)/inputs.sh record $@ $1
$(call clkit_stale,$(clkit_objects)): clkit-changed

# Outputs are written under a private name and then renamed, so no other make sees half a file.
clkit_private = $@.$$$$.tmp
clkit_publish = mv -f $(clkit_private).d $@.d && mv -f $(clkit_private) $@

clkit_command.cpp = $(CXX) $(clkit_cxx_flags)
clkit_command.cc = $(clkit_command.cpp)
clkit_command.cxx = $(clkit_command.cpp)
clkit_command.c = $(CC) $(clkit_c_flags)
clkit_command = $(clkit_command$(suffix $*))

ifneq ($(clkit_arch),)
.PHONY: clkit-cross-compiler
$(clkit_objects): | clkit-cross-compiler
clkit-cross-compiler:
	$(if $(shell command -v $(firstword $(CXX))),,\
	  $(error $(firstword $(CXX)) is not installed. `make setup arch=$(clkit_arch)` installs Debian's))
endif

# Without optimisation, the standard headers are a third of a file's time. A draft compiles them once.
ifeq ($(draft),1)
clkit_standard_headers := algorithm array atomic cmath cstdio cstring functional limits map memory mutex numeric \
  optional set stdexcept string thread vector
clkit_precompiled := $(clkit_out)obj/$(clkit_build)/standard.hpp
clkit_command.cpp += -include $(clkit_precompiled)
$(clkit_compiled): | $(clkit_precompiled).gch
$(clkit_precompiled).gch:
	@mkdir -p $(@D) && printf '#include <%s>\n' $(clkit_standard_headers) >$(clkit_precompiled)
	$(call clkit_step,CXX,$(notdir $(clkit_precompiled))) \
	$(CXX) -std=c++17 $(clkit_cppflags) $(clkit_cflags) -x c++-header $(clkit_precompiled) -o $(clkit_private) && \
	mv -f $(clkit_private) $@
endif

$(clkit_compiled): $(clkit_objdir)/%.o: $(clkit_source_dir)% $$(clkit_common_inputs) \
    $$(call clkit_if_changed,$$@,$$(clkit_command) $$(clkit_source_dir))
	@mkdir -p $(@D)
	$(call clkit_step,CXX,$(clkit_label)$<) \
	$(clkit_command) -MMD -MP -MT $@ -MF $(clkit_private).d -c $< -o $(clkit_private) && $(clkit_publish)
	@$(call clkit_record,$@,$(clkit_command) $(clkit_source_dir)) && \
	$(call clkit_record_inputs,$< $(clkit_common_inputs))

# The list of files is part of this command's record, so a rename is noticed.
clkit_include_dirs = $(patsubst -I%,%,$(filter -I%,$(subst -I ,-I,$(CPPFLAGS)) $(clkit_library_includes)))
clkit_embed_inputs = $(clkit_name) $(clkit_embed_symbol) $(clkit_kernels) $(clkit_include_dirs)

$(clkit_embedded): $(clkit_kernels) $(clkit_mk)/embed.awk $$(call clkit_if_changed,$$@,$$(clkit_embed_inputs))
	@mkdir -p $(@D)
	$(call clkit_step,EMBED,$(clkit_label)'*.cl') \
	awk -v symbol=$(clkit_embed_symbol) -v project=$(clkit_name) -v drop=$(clkit_embed_drop) -v dirs='$(clkit_include_dirs)' \
	  -v target=$@ -v depfile=$(clkit_private).d -v remake=clkit-changed -f $(clkit_mk)/embed.awk $(clkit_kernels) | \
	$(CXX) $(clkit_cflags) -w -c -x assembler - -o $(clkit_private) && $(clkit_publish)
	@$(call clkit_record,$@,$(clkit_embed_inputs)) && $(call clkit_record_inputs,$(clkit_mk)/embed.awk)

include $(clkit_mk)/lint.mk
