// Reports what the device's compiler sees. The order is that of `facts` in main.cpp.
kernel void probe(global long* facts) {
  facts[0] = __OPENCL_VERSION__;
  facts[1] = __OPENCL_C_VERSION__;
  facts[2] = 8 * sizeof(size_t);
  facts[3] = sizeof(float3);

  facts[4] = 0;
#ifdef cl_khr_fp64
  facts[4] = 1;
#endif

  facts[5] = 0;
#ifdef __IMAGE_SUPPORT__
  facts[5] = 1;
#endif

  facts[6] = 0;
#ifdef __ENDIAN_LITTLE__
  facts[6] = 1;
#endif
}
