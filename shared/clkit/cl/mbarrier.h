// The former name of this header.
#include <clkit/cl/nvidia/mbarrier.h>
