include ../bench.mk
