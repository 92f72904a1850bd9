KIND := python
include ../../common.mk
