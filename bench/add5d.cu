// arrayAdd5D in CUDA, to set beside the OpenCL. It needs nothing of clkit:
//
//     nvcc -O3 -arch=native bench/add5d.cu -o add5d && ./add5d [length of the two outer axes]

#include <cuda_runtime.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

struct Five {
  unsigned of[5];
};

constexpr unsigned block = 256, side = 64;

__host__ __device__ unsigned locate(unsigned number, Five shape, Five strides) {
  unsigned offset = 0;
  for (int axis = 4; axis >= 0; --axis) {
    offset += number % shape.of[axis] * strides.of[axis];
    number /= shape.of[axis];
  }
  return offset;
}

// The sample's step "narrow". a and c are in C order.
__global__ void add_narrow(const float* a, const float* b, Five b_strides, float* c, Five shape, unsigned n) {
  const unsigned number = blockIdx.x * blockDim.x + threadIdx.x;
  if (number < n) c[number] = a[number] + b[locate(number, shape, b_strides)];
}

// The library's add_rows: b's rows are contiguous, so four elements go as one vector.
__global__ void add_rows(const float4* a, const float* b, Five b_strides, float4* c, Five shape, unsigned n) {
  const unsigned vector = blockIdx.x * blockDim.x + threadIdx.x;
  if (vector >= n / 4) return;
  const float4 x = a[vector], y = *reinterpret_cast<const float4*>(b + locate(4 * vector, shape, b_strides));
  c[vector] = {x.x + y.x, x.y + y.y, x.z + y.z, x.w + y.w};
}

// The library's add_tiles, for the order 0,1,4,3,2: a block turns a plane of axes 2 and 4 in shared memory.
__global__ void add_tiles(const float* a, const float* b, float* c) {
  __shared__ float turned[side][side + 1];
  const unsigned corner = blockIdx.x / side * side * side * side + blockIdx.x % side * side;
  const unsigned along = threadIdx.x % (side / 4) * 4, first = threadIdx.x / (side / 4),
                 lines = block / (side / 4);

  float4 from_a[side / lines];
  for (unsigned pass = 0; pass < side / lines; ++pass) {
    const unsigned line = first + pass * lines, at = corner + line * side * side + along;
    from_a[pass] = *reinterpret_cast<const float4*>(a + at);
    const float4 y = *reinterpret_cast<const float4*>(b + at);
    turned[along][line] = y.x, turned[along + 1][line] = y.y, turned[along + 2][line] = y.z,
    turned[along + 3][line] = y.w;
  }
  __syncthreads();
  for (unsigned pass = 0; pass < side / lines; ++pass) {
    const unsigned line = first + pass * lines;
    const float4 x = from_a[pass];
    const float* y = &turned[line][along];
    *reinterpret_cast<float4*>(c + corner + line * side * side + along) = {x.x + y[0], x.y + y[1], x.z + y[2],
                                                                           x.w + y[3]};
  }
}

void require(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "error: %s\n", cudaGetErrorString(status));
  std::exit(3);
}

template <class Launch>
float median_milliseconds(Launch launch) {
  cudaEvent_t start, stop;
  require(cudaEventCreate(&start));
  require(cudaEventCreate(&stop));
  std::vector<float> times(9);
  for (float& time : times) {
    require(cudaEventRecord(start));
    launch();
    require(cudaEventRecord(stop));
    require(cudaEventSynchronize(stop));
    require(cudaEventElapsedTime(&time, start, stop));
  }
  require(cudaGetLastError());
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

int main(int argc, char** argv) {
  const unsigned outer = argc > 1 ? std::atoi(argv[1]) : 16, cube = side * side * side;
  if (outer < 1 || outer > 64) {
    std::fprintf(stderr, "error: the outer axes' length must be from 1 to 64\n");
    return 2;
  }
  const unsigned n = outer * outer * cube;
  const Five shape = {{outer, outer, side, side, side}};
  const Five dense = {{outer * cube, cube, side * side, side, 1}},
             permuted = {{outer * cube, cube, 1, side, side * side}};

  std::minstd_rand random(1);
  std::vector<float> x(n), y(n), sum(n);
  for (unsigned i = 0; i < n; ++i) x[i] = random() * 0x1p-31f, y[i] = random() * 0x1p-31f;
  const size_t bytes = sizeof(float) * n;
  float *a, *b, *c;
  for (float** array : {&a, &b, &c}) require(cudaMalloc(array, bytes));
  require(cudaMemcpy(a, x.data(), bytes, cudaMemcpyHostToDevice));
  require(cudaMemcpy(b, y.data(), bytes, cudaMemcpyHostToDevice));

  cudaDeviceProp device;
  require(cudaGetDeviceProperties(&device, 0));
  std::printf("Device: %s\n", device.name);

  bool passed = true;
  const auto report = [&](const char* name, Five b_strides, auto launch) {
    require(cudaMemset(c, 0xff, bytes));
    const float milliseconds = median_milliseconds(launch);
    require(cudaMemcpy(sum.data(), c, bytes, cudaMemcpyDeviceToHost));
    size_t wrong = 0;
    for (unsigned row = 0; row < n; row += side) {
      const float* from_b = &y[locate(row, shape, b_strides)];
      for (unsigned i = 0; i < side; ++i) wrong += sum[row + i] != x[row + i] + from_b[i * b_strides.of[4]];
    }
    std::printf("%-18s %8.4f ms %7.0f GB/s, %zu wrong\n", name, milliseconds, 3e-6 * bytes / milliseconds,
                wrong);
    passed &= wrong == 0;
  };
  report("narrow", dense, [&] { add_narrow<<<n / block, block>>>(a, b, dense, c, shape, n); });
  report("rows", dense, [&] {
    add_rows<<<n / 4 / block, block>>>(reinterpret_cast<float4*>(a), b, dense, reinterpret_cast<float4*>(c),
                                       shape, n);
  });
  report("narrow, permuted", permuted,
         [&] { add_narrow<<<n / block, block>>>(a, b, permuted, c, shape, n); });
  report("tiles, permuted", permuted, [&] { add_tiles<<<n / side / side, block>>>(a, b, c); });
  std::puts(passed ? "PASSED" : "FAILED");
  return passed ? 0 : 1;
}
