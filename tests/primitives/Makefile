# repeats.cpp counts these calls.
LDFLAGS += -Wl,--wrap=clCreateBuffer,--wrap=clBuildProgram

include ../gtest.mk
