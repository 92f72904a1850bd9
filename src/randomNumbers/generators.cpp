#include "generators.hpp"

#include <algorithm>

namespace {

constexpr size_t twister_state = 624;

/// Whole warps, and no more than the 227 words that can be made at once.
size_t twister_group(const clkit::Device& device) {
  return std::min<size_t>(224, device.traits().group_size);
}

}  // namespace

clkit::Program Twisters::compile(const clkit::Device& device) {
  return clkit::Program(device, "twister.cl", {{"GROUP", twister_group(device)}});
}

Twisters::Twisters(const clkit::Queue& queue, const clkit::Program& program, size_t streams, size_t length,
                   uint32_t seed)
    : queue_(queue),
      program_(program),
      streams_(streams),
      length_(length),
      states_(queue.device(), streams * twister_state) {
  queue.run(program.kernel("seed_streams"), clkit::cover(streams), states_, streams, seed);
}

void Twisters::by_items(const clkit::Buffer<uint32_t>& out) const {
  const clkit::Range range = clkit::cover(streams_).groups(queue_.device().traits().cpu ? 1 : 32);
  queue_.run(program_.kernel("twister"), range, states_, out, length_, out.size());
}

void Twisters::by_groups(const clkit::Buffer<uint32_t>& out) const {
  const clkit::Range range{streams_ * twister_group(queue_.device())};
  queue_.run(program_.kernel("twister_group"), range, states_, out, length_, out.size());
}

Philox::Philox(const clkit::Queue& queue)
    : queue_(queue),
      lanes_(queue.device().traits().cpu ? queue.device().traits().vector_bytes / sizeof(uint32_t) : 1),
      program_(queue.device(), "philox.cl", {{"CLKIT_LANES", lanes_}}) {}

void Philox::words(const clkit::Buffer<uint32_t>& out, uint64_t seed, clkit::uint4 first_counter) const {
  const size_t items = out.size() / step();
  queue_.run(program_.kernel("philox_words"), clkit::cover(items), out, items, first_counter, seed);
}

void Philox::normals(const clkit::Buffer<float>& out, uint64_t seed) const {
  const size_t items = out.size() / step();
  queue_.run(program_.kernel("philox_normals"), clkit::cover(items), out, items, clkit::uint4{}, seed);
}
