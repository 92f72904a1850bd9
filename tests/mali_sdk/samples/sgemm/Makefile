ROOT:=../..
include $(ROOT)/platform.mk

sgemm: sgemm.cpp
	$(CC) -I$(ROOT)/include -I$(ROOT)/common $< -o $@ -L$(ROOT)/lib -L$(ROOT)/common -lOpenCL -lCommon
