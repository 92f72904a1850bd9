// All that a kernel needs for NVIDIA's tensor cores. Each header declares nothing on a device that
// lacks its instructions, so guard your own use with CLKIT_NVIDIA_SM. See docs/tensor-cores.md.
#pragma once

#include <clkit/cl/bfloat16.h>
#include <clkit/cl/cp_async.h>
#include <clkit/cl/mbarrier.h>
#include <clkit/cl/mma.h>
#include <clkit/cl/tma.h>
#include <clkit/cl/warp.h>
#include <clkit/cl/wgmma.h>
