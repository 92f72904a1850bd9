# A project in the style of the SDK 4.2's own samples.
EXECUTABLE := oclSaxpy
CCFILES := oclSaxpy.cpp
CFILES := gold.c
SRCDIR := src/
INCDIR := inc/

include ../../common/common_opencl.mk

LIB += -lpthread
CXXFLAGS += -DFACTOR=2.5f
