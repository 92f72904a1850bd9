# The Panfrost rig's helper. Each stand-in is a library, which those who need it compile.
EXECUTABLE := compile-only
clkit_program = $(clkit_bin)/tests/compile-only
clkit_sources := compile_only.cpp
LDFLAGS += -rdynamic
include ../../common.mk
