// All that a kernel needs for NVIDIA's tensor cores. Each header declares nothing on a device that
// lacks its instructions, so guard your own use with CLKIT_NVIDIA_SM. See docs/tensor-cores.md.
#pragma once

#include <clkit/cl/bfloat16.h>
#include <clkit/cl/nvidia/cp_async.h>
#include <clkit/cl/nvidia/mbarrier.h>
#include <clkit/cl/nvidia/mma.h>
#include <clkit/cl/nvidia/tma.h>
#include <clkit/cl/nvidia/warp.h>
#include <clkit/cl/nvidia/wgmma.h>
