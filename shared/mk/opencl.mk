# How a program is linked to OpenCL.

# It links a stub with the loader's name and no symbol versions. So a cross build needs nothing from
# the board, and the program also starts where a driver has taken the loader's place.
clkit_stub := $(clkit_out)obj/$(clkit_build)/libOpenCL.so
clkit_stub_libs := $(clkit_stub) -Wl,--allow-shlib-undefined

# A board with no libOpenCL.so.1 may have its driver under one of these names.
clkit_find = $(filter /%,$(shell $(CXX) $(clkit_cflags) -print-file-name=$1 2>/dev/null))
clkit_driver = $(if $(call clkit_find,libOpenCL.so.1),,\
  $(firstword $(foreach library,libOpenCL.so libmali.so libMali.so,$(call clkit_find,$(library)))))

ifndef OPENCL_LIBS
OPENCL_LIBS := $(or $(strip $(if $(clkit_arch),,$(clkit_driver))),$(clkit_stub_libs))
endif

$(clkit_stub): $(clkit_mk)/opencl.mk
	@mkdir -p $(@D)
	$(call clkit_step,STUB,libOpenCL.so) \
	$(CXX) $(clkit_cflags) $(filter-out -D%,$(clkit_cppflags)) $(CPPFLAGS) -w -DCL_TARGET_OPENCL_VERSION=300 \
	  -include CL/cl.h -include CL/cl_gl.h -include CL/cl_egl.h -E -P -x c /dev/null -o $(clkit_private).i && \
	grep -oE '\<cl[A-Z][A-Za-z0-9]*\(' $(clkit_private).i | sort -u | sed 's/.*/void &void) {}/' | \
	$(CXX) $(filter-out -fsanitize%,$(clkit_cflags)) -w -shared -nostdlib -Wl,-soname,libOpenCL.so.1 -x c - \
	  -o $(clkit_private) && rm $(clkit_private).i && mv -f $(clkit_private) $@
