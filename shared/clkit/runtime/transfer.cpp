// The Queue's copies, fills and maps.

#include <clkit/base/text.hpp>
#include <clkit/runtime/device_state.hpp>
#include <clkit/runtime/queue_state.hpp>

#include <algorithm>

namespace clkit {
namespace {

using detail::enqueue;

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

}  // namespace

Event Queue::write_elements(const void* array, size_t count, const RawBuffer& buffer, bool wait) const {
  require_length("write", count, buffer.size());
  if (!has_work(*this, buffer)) return {};
  const auto call = [&](cl_command_queue queue, cl_event* event) {
    return clEnqueueWriteBuffer(queue, buffer.parent(), wait, buffer.byte_offset(), buffer.bytes(), array, 0,
                                nullptr, event);
  };
  Event written = enqueue(*this, call, action("write", buffer));
  // A blocking write may return while the data is still on its way, unseen by other queues.
  if (wait) written.wait();
  return written;
}

Event Queue::read_elements(const RawBuffer& buffer, void* array, size_t count, bool wait) const {
  require_length("read", buffer.size(), count);
  if (!has_work(*this, buffer)) return {};
  const auto call = [&](cl_command_queue queue, cl_event* event) {
    return clEnqueueReadBuffer(queue, buffer.parent(), wait, buffer.byte_offset(), buffer.bytes(), array, 0,
                               nullptr, event);
  };
  return enqueue(*this, call, action("read", buffer));
}

Event Queue::copy_elements(const RawBuffer& from, const RawBuffer& to) const {
  require_length("copy", from.size(), to.size());
  if (!has_work(*this, from) || !has_work(*this, to)) return {};
  if (from.overlaps(to)) {
    throw Error(concat("cannot copy ", from.size(), " elements from offset ", from.offset(), " to offset ",
                       to.offset(), " of one buffer: the two overlap. Copy through another buffer."),
                CL_MEM_COPY_OVERLAP);
  }
  const auto call = [&](cl_command_queue queue, cl_event* event) {
    return clEnqueueCopyBuffer(queue, from.parent(), to.parent(), from.byte_offset(), to.byte_offset(),
                               from.bytes(), 0, nullptr, event);
  };
  return enqueue(*this, call, action("copy", from));
}

Event Queue::fill_elements(const RawBuffer& buffer, const void* value) const {
  if (!has_work(*this, buffer)) return {};
  const size_t size = buffer.type().size;
  if (size <= 128 && (size & (size - 1)) == 0) {
    const auto call = [&](cl_command_queue queue, cl_event* event) {
      return clEnqueueFillBuffer(queue, buffer.parent(), value, size, buffer.byte_offset(), buffer.bytes(), 0,
                                 nullptr, event);
    };
    return enqueue(*this, call, action("fill", buffer));
  }

  // OpenCL has no pattern of this size, so write one element and keep doubling it.
  Event last = write_elements(value, 1, buffer.slice(0, 1), true);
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
    address = clEnqueueMapBuffer(queue, buffer.parent(), CL_TRUE, static_cast<cl_map_flags>(access),
                                 buffer.byte_offset(), buffer.bytes(), 0, nullptr, event, &status);
    return status;
  };
  enqueue(*this, call, action("map", buffer));
  return address;
}

// A destructor calls this. If the device has failed, the next command reports it.
void Queue::unmap_elements(const RawBuffer& buffer, void* address) const noexcept {
  if (address) clEnqueueUnmapMemObject(get(), buffer.parent(), address, 0, nullptr, nullptr);
}

void Queue::write_pixels(const void* pixels, size_t count, const RawImage& image) const {
  require_length("write", count, image.size());
  detail::require_same_device(device(), image.device(), "an image");
  const auto call = [&](cl_command_queue queue, cl_event* event) {
    return clEnqueueWriteImage(queue, image.get(), CL_TRUE, image_origin, image.extent().data(), 0, 0, pixels,
                               0, nullptr, event);
  };
  enqueue(*this, call, [&] { return concat("write ", count, " pixels"); }).wait();
}

void Queue::read_pixels(const RawImage& image, void* pixels, size_t count) const {
  require_length("read", image.size(), count);
  detail::require_same_device(device(), image.device(), "an image");
  const auto call = [&](cl_command_queue queue, cl_event* event) {
    return clEnqueueReadImage(queue, image.get(), CL_TRUE, image_origin, image.extent().data(), 0, 0, pixels,
                              0, nullptr, event);
  };
  enqueue(*this, call, [&] { return concat("read ", count, " pixels"); });
}

}  // namespace clkit
