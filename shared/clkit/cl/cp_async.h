// The former name of this header.
#include <clkit/cl/nvidia/cp_async.h>
