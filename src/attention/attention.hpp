// The three kernels, each with its launch.
#pragma once

#include "problem.hpp"

/// A problem on the device.
struct Arrays {
  Sizes sizes;
  clkit::Buffer<clkit::half> q, k, v, out;
};

inline Arrays upload(const clkit::Queue& queue, const Problem& problem) {
  return {problem.sizes, queue.upload(problem.q), queue.upload(problem.k), queue.upload(problem.v),
          clkit::Buffer<clkit::half>(queue.device(), problem.q.size())};
}

inline size_t count_tiles(const Sizes& sizes, size_t queries_in_tile) {
  return sizes.heads * clkit::divide_up(sizes.queries, queries_in_tile);
}

inline clkit::Kernel compile(const clkit::Queue& queue, const char* file, const Sizes& sizes,
                             clkit::Defines defines = {}) {
  defines.insert(defines.end(), {{"WIDTH", sizes.width}, {"CAUSAL", sizes.causal}});
  return clkit::Program(queue.device(), file, defines).kernel("attend");
}

inline clkit::Action portable_attention(const clkit::Queue& queue, const Arrays& a) {
  // A CPU's one work-item has two vectors of queries. On a GPU each work-item has one query.
  const clkit::Traits& traits = queue.device().traits();
  const bool cpu = traits.target == clkit::Target::cpu;
  const size_t group = cpu ? 1 : traits.group_size, lanes = cpu ? traits.vector_bytes / sizeof(float) : 1;
  const size_t vectors = cpu ? 2 : 1;
  const clkit::Kernel kernel = compile(queue, "portable.cl", a.sizes,
                                       {{"GROUP", group},
                                        {"CLKIT_LANES", lanes},
                                        {"VECTORS", vectors},
                                        {"BLOCK", cpu ? 32 : 16},
                                        {"RUN", cpu && lanes < 16 ? 4 : 8}});
  const clkit::Range range{count_tiles(a.sizes, group * vectors * lanes) * group};
  return [=] { queue.run(kernel, range, a.sizes.queries, a.sizes.keys, a.q, a.k, a.v, a.out); };
}

/// Throws clkit::Unsupported on other devices than NVIDIA's Ampere and later.
inline clkit::Action mma_attention(const clkit::Queue& queue, const Arrays& a) {
  if (queue.device().traits().nvidia_sm < 80) throw clkit::Unsupported("needs NVIDIA's Ampere or later");
  const clkit::Kernel kernel = compile(queue, "mma.cl", a.sizes);
  const clkit::Range range{count_tiles(a.sizes, 64) * 128};
  return [=] { queue.run(kernel, range, a.sizes.queries, a.sizes.keys, a.q, a.k, a.v, a.out); };
}

/// Throws clkit::Unsupported on other devices than Hopper, and if the driver refuses its instructions.
inline clkit::Action wgmma_attention(const clkit::Queue& queue, const Arrays& a) {
  if (queue.device().traits().nvidia_sm != 90) throw clkit::Unsupported("needs NVIDIA's Hopper");
  const clkit::Kernel kernel = compile(queue, "wgmma.cl", a.sizes);
  const size_t groups = std::min<size_t>(count_tiles(a.sizes, 128), queue.device().info().compute_units);
  const clkit::Buffer<uint8_t> maps(queue.device(), groups * 4 * 128);
  return [=] {
    queue.run(kernel, clkit::Range{groups * 384}, a.sizes.heads, a.sizes.queries, a.sizes.keys, a.q, a.k, a.v,
              a.out, maps);
  };
}
