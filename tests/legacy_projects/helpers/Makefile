EXECUTABLE := helpers
CCFILES := helpers.cpp

include ../../common/common_opencl.mk
