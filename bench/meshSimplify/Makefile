# The simplifier is the sample's own: its files are links to src/meshSimplify.
CPPFLAGS += -I../../src/meshSimplify
include ../bench.mk
