// Stands in for a kernel that the driver refuses in its second build.
// Example defines: CLKIT_NVIDIA_SM=90

#include <clkit/cl/tensor_cores.h>

kernel void multiply(void) { __asm__ volatile(CLKIT_SM90A("no.such.instruction;")); }
