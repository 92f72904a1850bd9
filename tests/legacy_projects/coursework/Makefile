# A project from 2009, with the habits of its time. The program's name is not the folder's.
EXECUTABLE = lab3
CCFILES = some/where/lab3.cpp multithreading.cpp
CXX = no-such-compiler
CXXFLAGS = -no-such-flag
LIB = -lno-such-library

include ../../common/common_opencl.mk

LIB += -loclUtil -lshrutil -lOpenCL
