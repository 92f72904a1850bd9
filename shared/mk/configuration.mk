# What the release, debug and sanitizer builds differ in.

ifeq ($(dbg),1)
clkit_config := debug
clkit_cppflags += -DCLKIT_DEBUG -D_GLIBCXX_ASSERTIONS
clkit_cflags += -O0 -g
else
clkit_config := release
clkit_cflags += $(if $(filter 1,$(draft)),-O0,-O2)
endif

# Either build can have AddressSanitizer and UndefinedBehaviorSanitizer. Any finding ends the program.
ifeq ($(asan),1)
clkit_cppflags += -DCLKIT_ASAN
clkit_cflags += -fsanitize=address,undefined -fno-sanitize-recover=undefined -fno-omit-frame-pointer -g
clkit_config_ldflags := -Wl,--undefined=clkit_sanitizer_settings
endif
