// Brightens bytes, stopping at 255. Operators and built-in functions take vectors as they take scalars,
// so only the type differs among these kernels.
#define DEFINE_BRIGHTEN(T)                                                                            \
  kernel void brighten_##T(global const T* restrict in, global T* restrict out, uchar gain, uint n) { \
    const size_t i = get_global_id(0);                                                                \
    if (i < n) out[i] = add_sat(in[i], (T)gain);                                                      \
  }

DEFINE_BRIGHTEN(uchar)
DEFINE_BRIGHTEN(uchar4)
DEFINE_BRIGHTEN(uchar16)
