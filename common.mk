# The one file that a project includes:
#
#     include ../../common.mk
#
# The program takes the folder's name. Every .cpp and .c is compiled and every .cl embedded.
# Optional lines: EXECUTABLE and USES above the include; CPPFLAGS, CXXFLAGS, CFLAGS, LDFLAGS and
# LDLIBS anywhere. docs/make.md is the reference.

# Paths stay relative, so that the SDK may sit under a folder with spaces in its name.
clkit_root := $(dir $(lastword $(MAKEFILE_LIST)))

include $(clkit_root)shared/mk/toolchain.mk
include $(clkit_root)shared/mk/packages.mk
include $(clkit_root)shared/mk/project.mk
