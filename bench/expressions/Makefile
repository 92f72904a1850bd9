# Only with this does the compiler call the C library's tanh for whole vectors, and keep sums in them.
%/openmp.cpp.o: private CXXFLAGS += -ffast-math

include ../bench.mk
