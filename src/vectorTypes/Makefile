include ../../common.mk
