// What AddressSanitizer must know about OpenCL drivers. `make asan=1` links this file by the
// variable's name; ASAN_OPTIONS and LSAN_OPTIONS still have the last word.

#ifdef CLKIT_ASAN
#pragma GCC visibility push(default)
extern "C" {

char clkit_sanitizer_settings;

// NVIDIA's driver maps memory in the gap between the shadow regions.
const char* __asan_default_options() { return "protect_shadow_gap=0"; }

const char* __lsan_default_options() { return "print_suppressions=0"; }

// Drivers and their compilers keep memory to the end.
const char* __lsan_default_suppressions() {
  return "leak:libpocl\nleak:libLLVM\nleak:libclang\nleak:libnvidia\nleak:libcuda\nleak:liboclgrind\n"
         "leak:libmali\nleak:libRusticlOpenCL\nleak:libhwloc\n";
}
}
#pragma GCC visibility pop
#endif
