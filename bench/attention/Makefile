# Only with this does the compiler call the C library's exp for whole vectors.
%/openmp.cpp.o: private CXXFLAGS += -ffast-math

include ../bench.mk
