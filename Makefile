# Builds every project in src/, each by a make in its own folder. `make help` lists the commands.

clkit_root := ./
include shared/mk/toolchain.mk

.DEFAULT_GOAL := all

# These change what the next goal sees, or need the machine to themselves.
solitary := setup clean new demo test test-tools test-released test-portable bench browse install uninstall dist deb

ifneq ($(and $(filter $(solitary),$(MAKECMDGOALS)),$(word 2,$(MAKECMDGOALS))),)

# Each goal gets a fresh make, in turn.
.PHONY: $(MAKECMDGOALS) goals-in-turn
$(MAKECMDGOALS): goals-in-turn
	@:
goals-in-turn:
	@for goal in $(MAKECMDGOALS); do $(MAKE) $$goal setup_for='$(MAKECMDGOALS)' || exit; done

else

MAKEFLAGS += $(shell sh shared/mk/linked.sh .)
samples := $(shell sh shared/mk/list.sh projects)
programs := $(samples) $(patsubst %/Makefile,%,$(wildcard tools/clkit/Makefile))
make_project = $(MAKE) clkit_library_ready=$(clkit_build) -C

# A variable's value, unless it only comes from the environment.
typed = $(if $(filter command,$(origin $1)),$(value $1))

# A command keeps its meaning when a project takes its name; `make src/NAME` builds that project.
commands := all library debug-library clkit new demo clean help

## make: build every sample; dbg=1 for debug builds, verbose=1 to see the commands
## make NAME, make src/NAME: build one
all: $(programs)

library:
	@$(MAKE) -f shared/mk/library.mk

debug-library:
	@$(MAKE) -f shared/mk/library.mk dbg=1

$(programs): library
	+@$(make_project) $@

## make new name=NAME [from=SAMPLE]: start a project as a copy of a sample
new:
	@sh tools/new-project.sh $(call clkit_quote,$(or $(value from),template)) $(call clkit_quote,$(value name))

## make demo: a short tour on the best device
tour := vectorAdd bandwidthTest arrayAdd5D matrixMul
demo: $(addprefix src/,$(tour))
	@for sample in $(tour); do printf '\n$$ %s\n' $(clkit_bin:./%=%)/$$sample; $(clkit_bin)/$$sample || exit; done
	@printf '\nStart your own: make new name=myproject && make myproject\n'

include $(wildcard */commands.mk tools/*/commands.mk)

## make clean: remove everything that make has built
clean:
	@rm -rf obj dist bin/linux-* bin/linux/*/*

help:
	@awk -f shared/mk/help.awk $(MAKEFILE_LIST)

names := $(filter-out $(commands) $(MAKEFILE_LIST),$(notdir $(samples)))
$(names): %: src/%
$(samples:=/): %/: %
clkit: tools/clkit
.PHONY: $(commands) $(programs) $(names) $(samples:=/)

endif
