// The former name of this header.
#include <clkit/cl/nvidia/sm90a.h>
