# What release and debug builds differ in.

ifeq ($(dbg),1)
clkit_config := debug
clkit_cppflags += -DCLKIT_DEBUG -D_GLIBCXX_ASSERTIONS
clkit_cflags += -O0 -g
else
clkit_config := release
clkit_cflags += -O2
endif
