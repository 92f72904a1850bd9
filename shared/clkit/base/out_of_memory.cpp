// A program is linked with --wrap for operator new and new[], so that a failure tells its size. They are not
// replaced: a shared object that holds clkit would then replace its host's.

#include <clkit/base/out_of_memory.hpp>

#define CLKIT_WRAP_NEW(symbol)                         \
  extern "C" void* __real_##symbol(size_t);            \
  extern "C" void* __wrap_##symbol(size_t bytes) try { \
    return __real_##symbol(bytes);                     \
  } catch (const std::bad_alloc&) {                    \
    throw clkit::OutOfMemory(bytes);                   \
  }

// The linker refuses a hidden wrapper if a shared library of the program calls new too.
#pragma GCC visibility push(default)
#if __SIZEOF_SIZE_T__ == 8
CLKIT_WRAP_NEW(_Znwm)
CLKIT_WRAP_NEW(_Znam)
#else
CLKIT_WRAP_NEW(_Znwj)
CLKIT_WRAP_NEW(_Znaj)
#endif
#pragma GCC visibility pop

// The linker is asked for this, since a library after clkit's may be the first to need the wrappers.
extern "C" const char clkit_wrapped_new = 0;
