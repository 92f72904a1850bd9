#include <clkit/runtime/workspace.hpp>

#include <clkit/runtime/queue/queue_state.hpp>
#include <clkit/runtime/queue/refusal.hpp>

#include <algorithm>

namespace clkit {

Workspace::Workspace(const Queue& queue) : queue_(queue) {
  queue.state().scratch_mutex.lock();
  first_slot_ = queue.state().scratch_in_use;
}

Workspace::~Workspace() {
  queue_.state().scratch_in_use = first_slot_;
  queue_.state().scratch_mutex.unlock();
}

RawBuffer Workspace::take(ElementType type, size_t count) {
  detail::QueueState& state = queue_.state();
  if (state.scratch_in_use >= state.scratch.size()) state.scratch.resize(state.scratch_in_use + 1);
  Buffer<uint8_t>& slot = state.scratch[state.scratch_in_use++];
  if (slot.bytes() / type.size < count) {
    slot = {};  // first, so that the old and the new need not both fit
    slot = Buffer<uint8_t>(RawBuffer(state.device, type, count));
  }
  detail::WriteWatch::note_scratch(slot);
  return RawBuffer(slot.slice(0, count * type.size)).as(type);
}

Buffer<uint8_t>& Workspace::kept_bytes(const std::string& key) { return queue_.state().kept[key]; }

void Workspace::remember(const std::string& key, const RawBuffer& buffer) {
  constexpr size_t most_buffers = 512;
  const uint64_t most_bytes = std::max<uint64_t>(256 << 20, queue_.device().info().global_memory / 32);
  auto& kept = queue_.state().kept;
  size_t bytes = 0;
  for (const auto& [name, other] : kept) bytes += other.bytes();
  if (bytes > most_bytes || kept.size() > most_buffers) kept.clear();
  kept[key] = Buffer<uint8_t>(buffer);
}

size_t scratch_bytes(const Queue& queue) {
  const Workspace lock(queue);
  size_t bytes = 0;
  for (const Buffer<uint8_t>& slot : queue.state().scratch) bytes += slot.bytes();
  for (const auto& [key, buffer] : queue.state().kept) bytes += buffer.bytes();
  return bytes;
}

void release_scratch(const Queue& queue) {
  const Workspace lock(queue);
  queue.state().scratch.clear();
  queue.state().kept.clear();
  release_freed_memory(queue.device());
}

}  // namespace clkit
