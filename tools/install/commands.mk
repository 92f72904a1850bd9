commands += install uninstall dist deb

PREFIX ?= /usr/local

package = $(if $(filter 1,$(dbg) $(asan)),$(error make $@ packs both the release and the debug library; leave out dbg and asan)) \
  MAKE='$(MAKE_COMMAND)' platform=$(clkit_platform) link_flags=$(clkit_link_flags_for_all) \
  sh tools/install/$@.sh
prefix_folder = $(call clkit_quote,$(value DESTDIR)) $(call clkit_quote,$(value PREFIX))

## make install [PREFIX=] [DESTDIR=]: install the library, the clkit command and the samples' sources
install: tools/clkit debug-library
	@$(package) $(prefix_folder)

## make uninstall [PREFIX=] [DESTDIR=]: remove what make install put there
uninstall:
	@$(package) $(prefix_folder)

## make dist [arch=]: an archive of the SDK with its samples built, in dist/
dist: all debug-library
	@$(package) $(programs)

## make deb [arch=]: a Debian package, in dist/
deb: tools/clkit debug-library
	@$(package)

# The tests of these commands, and those of debug builds, share one debug library.
test: debug-library
