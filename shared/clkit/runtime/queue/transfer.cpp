// The Queue's copies, fills and maps.

#include <clkit/base/text.hpp>
#include <clkit/runtime/device/device_state.hpp>
#include <clkit/runtime/memory/allocation.hpp>
#include <clkit/runtime/queue/queue_state.hpp>
#include <clkit/runtime/queue/refusal.hpp>

#include <sys/mman.h>

#include <algorithm>
#include <cstring>

namespace clkit {
namespace {

using detail::enqueue;
using detail::memory_of;

constexpr size_t image_origin[3] = {};

void require_length(const char* verb, size_t from, size_t to) {
  if (from == to) return;
  throw Error(
      concat("cannot ", verb, " ", from, " elements into room for ", to,
             ": the lengths must be equal. For a part, use buffer.slice(offset, count) or clkit::Span."),
      CL_INVALID_VALUE);
}

/// False for an empty buffer, which OpenCL would refuse.
bool has_work(const Queue& queue, const RawBuffer& buffer) {
  if (!buffer.empty()) detail::require_same_device(queue.device(), buffer.device(), "a buffer");
  return !buffer.empty();
}

auto action(const char* verb, const RawBuffer& buffer) {
  return [verb, &buffer] { return concat(verb, " ", buffer.size(), " elements of ", buffer.type().name()); };
}

detail::Command on_device(const char* name, uint64_t bytes) {
  return {detail::Category::transfer, name, bytes};
}

detail::Command with_host(const char* name, uint64_t bytes, bool ends_first = false) {
  return {detail::Category::transfer, name, bytes, /*may_block*/ true, ends_first};
}

uint64_t bytes_of(const RawImage& image) {
  return uint64_t{image.size()} *
         detail::query_value<size_t>(clGetImageInfo, image.get(), CL_IMAGE_ELEMENT_SIZE);
}

/// A transfer that the host does, and that a trace shows on its side.
template <class Transfer>
void by_host(const char* verb, const RawBuffer& buffer, Transfer transfer) {
  const detail::HostActivity traced(
      {detail::Category::transfer, verb, action(verb, buffer)(), buffer.bytes()});
  transfer();
}

void copy_on_host(const char* verb, const RawBuffer& buffer, const void* from, void* to) {
  by_host(verb, buffer, [&] { std::memmove(to, from, buffer.bytes()); });
}

/// The queue's ring, once the commands before have ended.
detail::PinnedRing& idle_ring(const Queue& queue) {
  detail::QueueState& state = queue.state();
  const uint64_t earlier = state.unfinished.exchange(0);
  queue.marker().wait();
  state.note_finished(earlier);
  std::call_once(state.ring_made,
                 [&] { state.ring = std::make_unique<detail::PinnedRing>(state.device, queue.get()); });
  return *state.ring;
}

/// A buffer that holds these bytes from the start, with no command that a queue could hold back.
detail::MemoryHandle buffer_holding(const Device& device, const void* value, size_t size) {
  cl_int status;
  detail::MemoryHandle memory(
      clCreateBuffer(device.context(), CL_MEM_COPY_HOST_PTR, size, const_cast<void*>(value), &status));
  check(status, "allocate a value to fill with");
  return memory;
}

Event copy_into(const Queue& queue, cl_mem from, size_t offset, const RawBuffer& to) {
  const auto call = [&](cl_command_queue handle, cl_event* event) {
    return clEnqueueCopyBuffer(handle, from, memory_of(to), offset, to.byte_offset(), to.bytes(), 0, nullptr,
                               event);
  };
  detail::WriteWatch::note_write(to);
  return enqueue(queue, on_device("copy", to.bytes()), call, action("copy", to));
}

}  // namespace

void detail::ask_for_huge_pages(void* array, size_t bytes) {
  constexpr size_t huge_page = 2 << 20;
  if (std::align(huge_page, 4 * huge_page, array, bytes))
    madvise(array, bytes / huge_page * huge_page, MADV_HUGEPAGE);
}

Event Queue::write_elements(const void* array, size_t count, const RawBuffer& buffer, bool wait) const {
  require_length("write", count, buffer.size());
  if (!has_work(*this, buffer)) return {};
  if (wait && detail::prefers_mapping(device())) {
    copy_on_host("write", buffer, array, map(Buffer<uint8_t>(buffer), Access::write).data());
    marker().wait();  // until it is unmapped, other queues must not use it
    return {};
  }
  if (wait && detail::PinnedRing::pays_for(buffer, array)) {
    by_host("write", buffer, [&, &ring = idle_ring(*this)] { ring.write(array, buffer); });
    return {};
  }
  const auto call = [&](cl_command_queue queue, cl_event* event) {
    const cl_int status = clEnqueueWriteBuffer(queue, memory_of(buffer), wait, buffer.byte_offset(),
                                               buffer.bytes(), array, 0, nullptr, event);
    // A blocking write may return while the data is still on its way, unseen by other queues.
    return status == CL_SUCCESS && wait ? clWaitForEvents(1, event) : status;
  };
  return enqueue(*this, with_host("write", buffer.bytes(), wait), call, action("write", buffer));
}

Event Queue::read_elements(const RawBuffer& buffer, void* array, size_t count, bool wait) const {
  require_length("read", buffer.size(), count);
  if (!has_work(*this, buffer)) return {};
  if (wait && detail::prefers_mapping(device())) {
    copy_on_host("read", buffer, map(Buffer<uint8_t>(buffer), Access::read).data(), array);
    marker().wait();
    return {};
  }
  if (wait && detail::PinnedRing::pays_for(buffer, array)) {
    by_host("read", buffer, [&, &ring = idle_ring(*this)] { ring.read(buffer, array); });
    return {};
  }
  const auto call = [&](cl_command_queue queue, cl_event* event) {
    return clEnqueueReadBuffer(queue, memory_of(buffer), wait, buffer.byte_offset(), buffer.bytes(), array, 0,
                               nullptr, event);
  };
  return enqueue(*this, with_host("read", buffer.bytes(), wait), call, action("read", buffer));
}

Event Queue::copy_elements(const RawBuffer& from, const RawBuffer& to) const {
  require_length("copy", from.size(), to.size());
  if (!has_work(*this, from) || !has_work(*this, to)) return {};
  if (from.overlaps(to)) {
    throw Error(concat("cannot copy ", from.size(), " elements from offset ", from.offset(), " to offset ",
                       to.offset(), " of one buffer: the two overlap. Copy through another buffer."),
                CL_MEM_COPY_OVERLAP);
  }
  detail::explain_copy(from, to);
  return copy_into(*this, memory_of(from), from.byte_offset(), to);
}

Event Queue::fill_elements(const RawBuffer& buffer, const void* value) const {
  if (!has_work(*this, buffer)) return {};
  const size_t size = buffer.type().size;
  const bool is_pattern_size = size <= 128 && (size & (size - 1)) == 0;
  if (is_pattern_size && buffer.byte_offset() + buffer.bytes() <= detail::reach_of_fill) {
    const auto call = [&](cl_command_queue queue, cl_event* event) {
      return clEnqueueFillBuffer(queue, memory_of(buffer), value, size, buffer.byte_offset(), buffer.bytes(),
                                 0, nullptr, event);
    };
    detail::explain_fill(buffer, value);
    return enqueue(*this, on_device("fill", buffer.bytes()), call, action("fill", buffer));
  }

  // Otherwise, write one element and keep doubling it.
  Event last = copy_into(*this, buffer_holding(device(), value, size).get(), 0, buffer.slice(0, 1));
  for (size_t filled = 1; filled < buffer.size(); filled *= 2) {
    const size_t count = std::min(filled, buffer.size() - filled);
    last = copy_elements(buffer.slice(0, count), buffer.slice(filled, count));
  }
  return last;
}

void* Queue::map_elements(const RawBuffer& buffer, Access access) const {
  if (!has_work(*this, buffer)) return nullptr;
  void* address = nullptr;
  const auto call = [&](cl_command_queue queue, cl_event* event) {
    cl_int status;
    address = clEnqueueMapBuffer(queue, memory_of(buffer), CL_TRUE, static_cast<cl_map_flags>(access),
                                 buffer.byte_offset(), buffer.bytes(), 0, nullptr, event, &status);
    return status;
  };
  enqueue(*this, with_host("map", 0, true), call, action("map", buffer));
  detail::PinnedRing::note_mapped(address, buffer.bytes());
  return address;
}

// A destructor calls this. If the device has failed, the next command reports it.
void Queue::unmap_elements(const RawBuffer& buffer, void* address) const noexcept {
  if (!address) return;
  detail::PinnedRing::note_unmapped(address);
  const auto call = [&](cl_command_queue queue, cl_event* event) {
    return clEnqueueUnmapMemObject(queue, memory_of(buffer), address, 0, nullptr, event);
  };
  try {
    enqueue(*this, on_device("unmap", 0), call, action("unmap", buffer));
  } catch (const Error&) {
    return;
  }
}

void Queue::write_pixels(const void* pixels, size_t count, const RawImage& image) const {
  require_length("write", count, image.size());
  detail::require_same_device(device(), image.device(), "an image");
  const auto call = [&](cl_command_queue queue, cl_event* event) {
    return clEnqueueWriteImage(queue, image.get(), CL_TRUE, image_origin, image.extent().data(), 0, 0, pixels,
                               0, nullptr, event);
  };
  enqueue(*this, with_host("write image", bytes_of(image)), call, [&] {
    return concat("write ", count, " pixels");
  }).wait();
}

void Queue::read_pixels(const RawImage& image, void* pixels, size_t count) const {
  require_length("read", image.size(), count);
  detail::require_same_device(device(), image.device(), "an image");
  const auto call = [&](cl_command_queue queue, cl_event* event) {
    return clEnqueueReadImage(queue, image.get(), CL_TRUE, image_origin, image.extent().data(), 0, 0, pixels,
                              0, nullptr, event);
  };
  enqueue(*this, with_host("read image", bytes_of(image)), call,
          [&] { return concat("read ", count, " pixels"); });
}

}  // namespace clkit
