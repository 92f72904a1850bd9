// The runtime: devices, queues, buffers, images, programs and kernels. docs/api.md is the reference.
#pragma once

#include <clkit/base/shape.hpp>
#include <clkit/runtime/buffer.hpp>
#include <clkit/runtime/device.hpp>
#include <clkit/runtime/image.hpp>
#include <clkit/runtime/program.hpp>
#include <clkit/runtime/queue.hpp>
#include <clkit/runtime/trace.hpp>
