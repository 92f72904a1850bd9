#pragma once

#include <cstdint>

namespace clkit {

/// OpenCL C's short vectors, with the device's size and alignment on every host.
/// Three components take the room of four.
template <class T, int N>
struct Vector;

template <class T>
struct alignas(2 * sizeof(T)) Vector<T, 2> {
  T x, y;
};

template <class T>
struct alignas(4 * sizeof(T)) Vector<T, 3> {
  T x, y, z;
};

template <class T>
struct alignas(4 * sizeof(T)) Vector<T, 4> {
  T x, y, z, w;
};

using char2 = Vector<int8_t, 2>;
using char3 = Vector<int8_t, 3>;
using char4 = Vector<int8_t, 4>;
using uchar2 = Vector<uint8_t, 2>;
using uchar3 = Vector<uint8_t, 3>;
using uchar4 = Vector<uint8_t, 4>;
using short2 = Vector<int16_t, 2>;
using short3 = Vector<int16_t, 3>;
using short4 = Vector<int16_t, 4>;
using ushort2 = Vector<uint16_t, 2>;
using ushort3 = Vector<uint16_t, 3>;
using ushort4 = Vector<uint16_t, 4>;
using int2 = Vector<int32_t, 2>;
using int3 = Vector<int32_t, 3>;
using int4 = Vector<int32_t, 4>;
using uint2 = Vector<uint32_t, 2>;
using uint3 = Vector<uint32_t, 3>;
using uint4 = Vector<uint32_t, 4>;
using long2 = Vector<int64_t, 2>;
using long3 = Vector<int64_t, 3>;
using long4 = Vector<int64_t, 4>;
using ulong2 = Vector<uint64_t, 2>;
using ulong3 = Vector<uint64_t, 3>;
using ulong4 = Vector<uint64_t, 4>;
using float2 = Vector<float, 2>;
using float3 = Vector<float, 3>;
using float4 = Vector<float, 4>;
using double2 = Vector<double, 2>;
using double3 = Vector<double, 3>;
using double4 = Vector<double, 4>;

}  // namespace clkit
