# The optional packages that a project can name in USES. Each has a header that shows it is
# installed, its Debian package, its flags, and the library sources that need it.

clkit_packages := image mesh mpi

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

# $(call clkit_missing,NAMES) gives those whose header the compiler cannot find.
clkit_missing = $(strip $(foreach package,$1,$(if $(shell \
  printf '$(clkit_hash)if __has_include(<%s>)\nfound\n$(clkit_hash)endif\n' $(clkit_header.$(package)) | \
  $(CXX) $(clkit_cppflags) $(clkit_cflags) $(CPPFLAGS) $(clkit_cppflags.$(package)) -E -P -x c - 2>/dev/null),,$(package))))
