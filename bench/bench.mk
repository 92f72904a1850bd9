# A benchmark's whole Makefile is `include ../bench.mk`. A source file that is named after a peer
# is compiled only where that peer is installed.

CUDA_HOME ?= /usr/local/cuda
NVCC ?= $(CUDA_HOME)/bin/nvcc
CUDA_ARCH ?= $(if $(wildcard /dev/nvidiactl),native,sm_90)

# For each peer: a header that only it installs (any BLAS has a cblas.h), then its libraries.
cuda := -L$(CUDA_HOME)/lib64 -Wl,-rpath,$(CUDA_HOME)/lib64 -lcudart
peer.cuda := cuda_runtime.h $(cuda)
peer.cub := cuda_runtime.h $(cuda)
peer.cublas := cublas_v2.h $(cuda) -lcublas -lcublasLt
peer.cufft := cufft.h $(cuda) -lcufft
peer.cusolver := cusolverDn.h $(cuda) -lcusolver
peer.cusparse := cusparse.h $(cuda) -lcusparse
peer.npp := npp.h $(cuda) -lnppif -lnppc
peer.clblast := clblast.h -lclblast
peer.boost := boost/compute/core.hpp
peer.vkfft := vkFFT.h
peer.openblas := openblas_config.h -lopenblas
peer.lapack := openblas_config.h -lopenblas
peer.fftw := fftw3.h -lfftw3f_threads -lfftw3f -lfftw3_threads -lfftw3
peer.highway := hwy/contrib/sort/vqsort.h -lhwy_contrib -lhwy
peer.meshoptimizer := meshoptimizer.h -lmeshoptimizer
peer.openmp := omp.h -fopenmp

# The peers get the API that clkit uses.
CPPFLAGS += -DCL_TARGET_OPENCL_VERSION=120
CPPFLAGS += -I.. -isystem $(CUDA_HOME)/include
hash := \#
installed = $(shell printf '$(hash)if __has_include(<%s>)\nyes\n$(hash)endif\n' $(firstword $(peer.$1)) | \
  $(CXX) $(CPPFLAGS) -E -P -x c++ - 2>/dev/null)
sources := $(foreach file,$(sort $(wildcard *.cpp $(if $(wildcard $(NVCC)),*.cu))),\
  $(if $(peer.$(basename $(file))),$(if $(call installed,$(basename $(file))),$(file)),$(file)))

LDLIBS += $(foreach name,$(basename $(sources)),$(wordlist 2,99,$(peer.$(name))))
clkit_sources := $(sources) $(sort $(wildcard ../harness/*.cpp))
clkit_program = $(clkit_bin)/bench/$(notdir $(clkit_project))
EXECUTABLE = bench-$(notdir $(clkit_project))
clkit_command.cu = $(NVCC) -std=c++17 -O3 -arch=$(CUDA_ARCH) -I.. -I../../shared $(clkit_cppflags)

# Loops on the host get the compiler's best effort.
%/openmp.cpp.o %/linted.cpp: private CXXFLAGS += -O3 -march=native -fopenmp
%/std.cpp.o: private CXXFLAGS += -O3 -march=native

include ../../common.mk
