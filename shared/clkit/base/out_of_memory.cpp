// Nothing else may be defined here: the linker then leaves this file out of a program that has an
// operator new of its own, or a sanitizer's.

#include <clkit/base/out_of_memory.hpp>

#include <cstdlib>

/// As the standard one, whose operator delete frees what this returns.
void* operator new(size_t bytes) {
  while (true) {
    if (void* memory = std::malloc(bytes > 0 ? bytes : 1)) return memory;
    const std::new_handler make_room = std::get_new_handler();
    if (!make_room) throw clkit::OutOfMemory(bytes);
    make_room();
  }
}
