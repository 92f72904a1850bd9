include ../gtest.mk
