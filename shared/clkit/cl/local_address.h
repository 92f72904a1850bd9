// The former name of this header.
#include <clkit/cl/nvidia/local_address.h>
