# For add_subdirectory and FetchContent: gives what find_package(clkit) does. See docs/install.md.
# make builds the library, in this build's folder and with this build's compiler.

cmake_minimum_required(VERSION 3.20)
if(CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_CURRENT_BINARY_DIR)
  message(FATAL_ERROR "CMake would overwrite the SDK's Makefile. To build the SDK, type make.")
endif()
project(clkit CXX)
if(TARGET clkit::clkit)
  return()
endif()

find_program(CLKIT_MAKE NAMES gmake make REQUIRED)
# make cannot handle a path with spaces or punctuation, but it can handle a link to one.
file(CREATE_LINK "${PROJECT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}/.clkit" SYMBOLIC)

set(flags "${CMAKE_CXX_FLAGS}")
if(CMAKE_CROSSCOMPILING)
  string(APPEND flags " -idirafter /usr/include")  # the PC's OpenCL headers will do
endif()
if(CMAKE_CXX_COMPILER_TARGET AND CMAKE_CXX_COMPILER_ID MATCHES Clang)
  string(APPEND flags " --target=${CMAKE_CXX_COMPILER_TARGET}")
endif()
if(CMAKE_SYSROOT)
  string(APPEND flags " --sysroot=${CMAKE_SYSROOT}")
endif()
set(make "${CMAKE_COMMAND}" -E env --unset=MAKEFLAGS --unset=MAKELEVEL "${CLKIT_MAKE}" -f .clkit/shared/mk/library.mk
  "CXX=${CMAKE_CXX_COMPILER}" "AR=${CMAKE_AR}" "CXXFLAGS=${flags}")

set(clkit_library "${PROJECT_BINARY_DIR}/libclkit.a")
set(clkit_debug_library "${PROJECT_BINARY_DIR}/libclkit-debug.a")
set(clkit_headers "${PROJECT_SOURCE_DIR}/shared")
execute_process(COMMAND ${make} -s print-link-flags WORKING_DIRECTORY "${PROJECT_BINARY_DIR}"
  OUTPUT_VARIABLE clkit_link_flags OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
include(shared/mk/targets.cmake)

set(file "libclkit$<$<CONFIG:Debug>:-debug>.a")
add_custom_target(clkit-library COMMAND ${make} "dbg=$<CONFIG:Debug>" "${file}" BYPRODUCTS "${file}" VERBATIM USES_TERMINAL)
add_dependencies(clkit::clkit clkit-library)
