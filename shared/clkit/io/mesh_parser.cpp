// Compiles tinyobjloader into the library, so that programs link nothing more.
#define TINYOBJLOADER_IMPLEMENTATION
#include <clkit/io/mesh_parser.hpp>
