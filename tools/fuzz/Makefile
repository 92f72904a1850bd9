# Built by `make fuzz` at the top, which chooses the compiler and its flags.

LDFLAGS += -fsanitize=fuzzer
clkit_program = $(clkit_bin)/tests/fuzz

include ../../common.mk
