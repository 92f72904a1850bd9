# A folder of GoogleTest files has the Makefile `include ../gtest.mk`.

CPPFLAGS += -I..
LDLIBS += -lgtest_main -lgtest
# Optimising the tests' macros takes longer than it saves.
CXXFLAGS += $(if $(filter 1,$(dbg)),,-O1)
clkit_test_patterns :=
clkit_program = $(clkit_bin)/tests/$(notdir $(clkit_project))
EXECUTABLE = test-$(notdir $(clkit_project))

include ../../common.mk
