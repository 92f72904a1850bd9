# Top-level commands for projects written for NVIDIA's OpenCL SDK 4.2, which may sit at any depth in src/.

commands += legacy legacy-library tidy clobber runall

old_folders = $(shell find src -mindepth 2 -name Makefile -exec grep -lE '^[^$(clkit_hash)]*($1)' {} + | \
  sed -n 's|^\([A-Za-z0-9_./+-]*\)/Makefile$$|\1|p')
on_old_rules := $(call old_folders,common_opencl\.mk)
on_own_rules := $(filter-out $(on_old_rules),$(call old_folders,-l(oclUtil|shrutil)))
old_libraries := $(filter $(on_old_rules),$(call old_folders,STATIC_LIB))
old_projects := $(on_old_rules) $(on_own_rules)

nested_projects := $(filter-out $(programs),$(old_projects))
.PHONY: $(nested_projects)
$(nested_projects): library
	+@$(make_project) $@

# What projects share is built before them, so that no two of them build it at once.
$(on_old_rules): legacy-library
$(on_own_rules): legacy
$(filter-out $(old_libraries),$(on_old_rules)): $(old_libraries)

ifneq ($(strip $(old_projects)),)
all: $(nested_projects)
	@echo 'Finished building all'
endif

legacy-library:
	@$(MAKE) -f shared/legacy/library.mk

lint: lint/legacy
.PHONY: lint/legacy
lint/legacy:
	@$(MAKE) -f shared/legacy/library.mk lint

# The tests copy its objects.
test: legacy-library

## make legacy: put the old SDK's helper libraries in common/lib, for projects with rules of their own
legacy: legacy-library library
	@$(MAKE) -f shared/legacy/library.mk old-names

## make tidy, make clobber, make runall: as in the old SDK; see docs/migrating.md
tidy:
	@for project in $(on_old_rules); do $(MAKE) -C $$project tidy || exit; done

clean: clean-old-projects
.PHONY: clean-old-projects
clean-old-projects:
	@for project in $(on_old_rules); do $(MAKE) -C $$project clean || exit; done

clobber: clean
	@rm -rf common/lib

runall:
	@cd $(clkit_bin) && status=0 && for program in ocl*; do \
	  if [ -f "$$program" ] && [ -x "$$program" ]; then "./$$program" || status=1; fi; \
	done; exit $$status
