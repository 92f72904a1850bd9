// tinyobjloader, in a namespace of its own so that a project may link another copy.
#pragma once

#define TINYOBJLOADER_USE_DOUBLE
#define tinyobj clkit_tinyobj
#include <tiny_obj_loader.h>
