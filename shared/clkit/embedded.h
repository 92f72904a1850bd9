// For programs on the bare OpenCL API, in C or C++.
#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// The bytes of a file that make has embedded, less any byte-order mark, or NULL if there is no such
// file. They do not end in a NUL: `size` gets their number.
const char* clkit_embedded_file(const char* name, size_t* size);

// In a library project, make defines CLKIT_LIBRARY as its name, and that project's files come first.
const char* clkit_embedded_file_for(const char* library, const char* caller, const char* name, size_t* size);
#ifdef CLKIT_LIBRARY
#define clkit_embedded_file(name, size) clkit_embedded_file_for(CLKIT_LIBRARY, __FILE__, name, size)
#endif

#ifdef __cplusplus
}
#endif
