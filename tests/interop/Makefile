LDLIBS += -lclblast
include ../gtest.mk
