# The optional packages that a project can name in USES. Each has a header that shows it is
# installed, its Debian package, its flags, and the library sources that need it.

clkit_packages := image mesh mpi vulkan window

clkit_header.image := stb/stb_image.h
clkit_package.image := libstb-dev
clkit_sources.image := %/io/picture_load.cpp %/io/picture_save.cpp

clkit_header.mesh := tiny_obj_loader.h
clkit_package.mesh := libtinyobjloader-dev
clkit_sources.mesh := %/io/mesh.cpp %/io/mesh_obj.cpp %/io/mesh_parser.cpp

clkit_header.mpi := mpi.h
clkit_package.mpi := libopenmpi-dev
clkit_cppflags.mpi = -DOMPI_SKIP_MPICXX -DMPICH_SKIP_MPICXX \
  $(patsubst -I%,-isystem %,$(shell $(clkit_prefix)pkg-config --cflags mpi-c 2>/dev/null))
clkit_ldlibs.mpi = $(shell $(clkit_prefix)pkg-config --libs mpi-c 2>/dev/null)

# A cross compiler finds the host's header too, so the library must be there as well.
clkit_header.vulkan = $(if $(filter /%,$(shell $(CXX) $(clkit_cflags) -print-file-name=libvulkan.so)),,no-)vulkan/vulkan.h
clkit_package.vulkan := libvulkan-dev
clkit_ldlibs.vulkan := -lvulkan

# A Viewer needs what pictures need. SDL2 is optional: without it the library leaves the window out.
clkit_header.window := $(clkit_header.image)
clkit_package.window := $(clkit_package.image)
clkit_cppflags.window = -DCLKIT_PROJECT_FOLDER=\"$(if $(clkit_inside),$(clkit_project),.)\"
clkit_ldlibs.window := -Wl,-u,clkit_open_window
# A cross compiler finds the host's SDL.h too, but not the settings that this file includes.
clkit_other_window_source = $(shell $(CXX) $(clkit_cppflags) $(clkit_cflags) -include SDL2/SDL_config.h \
  -E -x c /dev/null >/dev/null 2>&1 && echo %/live/no_window.cpp || echo %/live/window.cpp)

# These are needed by KIND := python, and by a project's tests.
clkit_header.python := Python.h
clkit_package.python := python3-dev
clkit_header.pybind11 := pybind11/pybind11.h
clkit_package.pybind11 := pybind11-dev
clkit_header.gtest := gtest/gtest.h
clkit_package.gtest := libgtest-dev

# $(call clkit_missing,NAMES) gives those whose header the compiler cannot find.
clkit_missing = $(strip $(foreach package,$1,$(if $(shell \
  printf '$(clkit_hash)if __has_include(<%s>)\nfound\n$(clkit_hash)endif\n' $(clkit_header.$(package)) | \
  $(CXX) $(clkit_cppflags) $(clkit_cflags) $(CPPFLAGS) $(clkit_cppflags.$(package)) -E -P -x c - 2>/dev/null),,$(package))))
