# Projects written for NVIDIA's OpenCL SDK 4.2 include this file. See docs/migrating.md.

clkit_root := $(patsubst %common/common_opencl.mk,%,$(lastword $(MAKEFILE_LIST)))
include $(clkit_root)shared/legacy/project.mk
