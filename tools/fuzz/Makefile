# Built by `make fuzz` at the top, which chooses the compiler and its flags.

# The reader of cut lists is the sample's own: its files are links to src/stripPacking.
CPPFLAGS += -I../../src/stripPacking
LDFLAGS += -fsanitize=fuzzer
clkit_program = $(clkit_bin)/tests/fuzz

include ../../common.mk
