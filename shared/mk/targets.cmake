# The target clkit::clkit and the function clkit_embed_kernels, for an installation and a checkout alike.
# Whoever includes this sets clkit_library, clkit_debug_library, clkit_headers and clkit_link_flags.

add_library(clkit::clkit STATIC IMPORTED GLOBAL)
set_target_properties(clkit::clkit PROPERTIES
  IMPORTED_LOCATION "${clkit_library}"
  IMPORTED_LOCATION_DEBUG "${clkit_debug_library}"
  IMPORTED_LINK_INTERFACE_LANGUAGES CXX
  INTERFACE_INCLUDE_DIRECTORIES "${clkit_headers};${CMAKE_CURRENT_LIST_DIR}/include"
  INTERFACE_COMPILE_FEATURES cxx_std_17
  INTERFACE_COMPILE_DEFINITIONS "$<$<CONFIG:Debug>:CLKIT_DEBUG>"
  INTERFACE_LINK_OPTIONS "${clkit_link_flags}"
  INTERFACE_LINK_LIBRARIES "-l:libOpenCL.so.1;-ldl;-pthread"
  CLKIT_EMBED "${CMAKE_CURRENT_LIST_DIR}/embed.sh")

# clkit_embed_kernels(TARGET FILE...) embeds kernel files, and what they include, under their names
# in the current source folder. Call it once for a program or a library.
function(clkit_embed_kernels target)
  get_target_property(embed clkit::clkit CLKIT_EMBED)
  set(object "${CMAKE_CURRENT_BINARY_DIR}/${target}-kernels.o")
  set(kernels "")
  foreach(kernel IN LISTS ARGN)
    get_filename_component(kernel "${kernel}" ABSOLUTE)
    list(APPEND kernels "${kernel}")
  endforeach()

  # No code refers to a static library's kernels, so the linker must be asked for them.
  set(symbol "")
  get_target_property(type ${target} TYPE)
  if(type STREQUAL "STATIC_LIBRARY")
    string(MAKE_C_IDENTIFIER "clkit_files_of_${target}" symbol)
    target_link_options(${target} INTERFACE "LINKER:--undefined=${symbol}")
    target_compile_definitions(${target} PRIVATE "CLKIT_LIBRARY=\"${target}\"")
  endif()

  add_custom_command(OUTPUT "${object}"
    COMMAND "${CMAKE_COMMAND}" -E env "CXX=${CMAKE_CXX_COMPILER}" "clkit_project=${target}" "clkit_symbol=${symbol}"
            sh "${embed}" "${object}" ${kernels}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    DEPENDS ${kernels}
    DEPFILE "${object}.d"
    COMMENT "Embedding the kernels of ${target}"
    VERBATIM)
  target_sources(${target} PRIVATE "${object}")
endfunction()
