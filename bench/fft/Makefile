# VkFFT's header is a generator of kernels, which takes minutes to optimise and runs only once.
%/vkfft.cpp.o: private CXXFLAGS += -O0

include ../bench.mk
