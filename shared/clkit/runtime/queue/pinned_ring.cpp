#include <clkit/runtime/queue/pinned_ring.hpp>

#include <clkit/runtime/device/process.hpp>
#include <clkit/runtime/memory/allocation.hpp>

#include <algorithm>
#include <cstring>
#include <future>
#include <map>
#include <thread>

namespace clkit::detail {
namespace {

constexpr size_t least_bytes = PinnedRing::most_threads * PinnedRing::block_bytes;

struct Mappings {
  std::mutex mutex;
  std::map<const void*, size_t> bytes;
};

// Never destroyed, since a static Mapping may end later.
Mappings& mappings() {
  static Mappings& all = *new Mappings;
  return all;
}

}  // namespace

class PinnedRing::Lane {
 public:
  /// It has the parts `first`, `first + step` and so on, which take its two blocks in turn.
  Lane(cl_command_queue queue, const RawBuffer& buffer, char* blocks, size_t first, size_t step)
      : queue_(queue), buffer_(buffer), blocks_(blocks), first_(first), step_(step) {}
  Lane(const Lane&) = delete;
  /// After a failure too, no transfer may outlast the call.
  ~Lane() {
    for (const EventHandle& transfer : transfers_) {
      if (cl_event event = transfer.get()) clWaitForEvents(1, &event);
    }
  }

  void write(const char* array) {
    for (size_t turn = 0; has(turn); ++turn) {
      wait(turn);
      std::memcpy(block(turn), array + offset(turn), bytes(turn));
      start(clEnqueueWriteBuffer, turn);
    }
    wait(0), wait(1);
  }

  void read(char* array) {
    start(clEnqueueReadBuffer, 0);
    for (size_t turn = 0; has(turn); ++turn) {
      start(clEnqueueReadBuffer, turn + 1);
      wait(turn);
      std::memcpy(array + offset(turn), block(turn), bytes(turn));
    }
  }

 private:
  uint64_t offset(size_t turn) const { return uint64_t{first_ + turn * step_} * block_bytes; }
  bool has(size_t turn) const { return offset(turn) < buffer_.bytes(); }
  size_t bytes(size_t turn) const { return std::min<size_t>(buffer_.bytes() - offset(turn), block_bytes); }
  char* block(size_t turn) const { return blocks_ + turn % 2 * block_bytes; }

  template <class Enqueue>
  void start(Enqueue enqueue, size_t turn) {
    if (!has(turn)) return;
    cl_event event;
    check(enqueue(queue_, memory_of(buffer_), CL_FALSE, buffer_.byte_offset() + offset(turn), bytes(turn),
                  block(turn), 0, nullptr, &event),
          "start a transfer");
    transfers_[turn % 2] = EventHandle(event);
    check(clFlush(queue_), "start a transfer");
  }

  void wait(size_t turn) const {
    if (cl_event event = transfers_[turn % 2].get()) check(clWaitForEvents(1, &event), "wait for a transfer");
  }

  cl_command_queue queue_;
  const RawBuffer& buffer_;
  char* blocks_;
  size_t first_, step_;
  EventHandle transfers_[2];
};

bool PinnedRing::pays_for(const RawBuffer& buffer, const void* array) {
  if (buffer.bytes() < least_bytes || buffer.device().info().unified_memory) return false;
  const std::lock_guard<std::mutex> lock(mappings().mutex);
  return std::none_of(mappings().bytes.begin(), mappings().bytes.end(), [&](const auto& mapping) {
    return reinterpret_cast<uintptr_t>(array) - reinterpret_cast<uintptr_t>(mapping.first) < mapping.second;
  });
}

void PinnedRing::note_mapped(const void* address, size_t bytes) {
  const std::lock_guard<std::mutex> lock(mappings().mutex);
  mappings().bytes[address] = bytes;
}

void PinnedRing::note_unmapped(const void* address) {
  const std::lock_guard<std::mutex> lock(mappings().mutex);
  mappings().bytes.erase(address);
}

PinnedRing::PinnedRing(const Device& device, cl_command_queue queue)
    : queue_(queue), threads_(std::clamp<size_t>(std::thread::hardware_concurrency(), 1, most_threads)) {
  const size_t bytes = 2 * threads_ * block_bytes;
  cl_int status;
  memory_ = MemoryHandle(clCreateBuffer(device.context(), CL_MEM_ALLOC_HOST_PTR, bytes, nullptr, &status));
  check(status, "allocate pinned memory for a transfer");
  blocks_ = static_cast<char*>(clEnqueueMapBuffer(
      queue, memory_.get(), CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 0, bytes, 0, nullptr, nullptr, &status));
  check(status, "map pinned memory for a transfer");
}

PinnedRing::~PinnedRing() {
  if (!forked()) clEnqueueUnmapMemObject(queue_, memory_.get(), blocks_, 0, nullptr, nullptr);
}

template <class Work>
void PinnedRing::in_lanes(const RawBuffer& buffer, Work work) {
  const std::lock_guard<std::mutex> lock(mutex_);
  std::vector<std::future<void>> lanes(threads_);
  for (size_t number = 0; number < threads_; ++number) {
    lanes[number] = std::async(std::launch::async, [&, number] {
      Lane lane(queue_, buffer, blocks_ + 2 * number * block_bytes, number, threads_);
      work(lane);
    });
  }
  for (std::future<void>& lane : lanes) lane.get();
}

void PinnedRing::write(const void* array, const RawBuffer& buffer) {
  in_lanes(buffer, [&](Lane& lane) { lane.write(static_cast<const char*>(array)); });
}

void PinnedRing::read(const RawBuffer& buffer, void* array) {
  in_lanes(buffer, [&](Lane& lane) { lane.read(static_cast<char*>(array)); });
}

}  // namespace clkit::detail
