# The sums on the host need the vectoriser.
%/exact.cpp.o: private CXXFLAGS += -O3

include ../gtest.mk
