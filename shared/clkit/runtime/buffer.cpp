#include <clkit/runtime/buffer.hpp>

#include <clkit/base/text.hpp>

#include <map>
#include <mutex>

namespace clkit {

struct detail::Allocation {
  Allocation(const Device& owner, size_t size) : device(owner), bytes(size) {}

  Device device;
  size_t bytes;
  MemoryHandle memory;  // null when bytes is 0, which OpenCL does not allow

  std::mutex mutex;
  std::map<std::pair<size_t, size_t>, MemoryHandle> sub_buffers;  // by byte offset and size
};

RawBuffer::RawBuffer(const Device& device, ElementType type, size_t count, Memory memory)
    : type_(type), count_(count) {
  const auto action = [&] {
    return concat("allocate ", count, " elements of ", type.name(), " on ", device.name());
  };
  const uint64_t limit = device.info().max_allocation;
  size_t bytes;
  if (__builtin_mul_overflow(count, type.size, &bytes)) {
    throw Error(concat("cannot ", action(), ": the byte count overflows, and the device allows ", limit,
                       " bytes in one buffer. Was the count negative?"),
                CL_INVALID_BUFFER_SIZE);
  }
  if (bytes > limit) {
    throw Error(concat("cannot ", action(), ": that is ", bytes, " bytes (", describe_bytes(bytes),
                       "), and the device allows ", limit, " (", describe_bytes(limit),
                       ") in one buffer. Use a smaller size, or several buffers."),
                CL_INVALID_BUFFER_SIZE);
  }

  allocation_ = std::make_shared<detail::Allocation>(device, bytes);
  if (bytes == 0) return;
  const cl_mem_flags flags = CL_MEM_READ_WRITE | (memory == Memory::pinned ? CL_MEM_ALLOC_HOST_PTR : 0);
  cl_int status;
  allocation_->memory =
      detail::MemoryHandle(clCreateBuffer(device.context(), flags, bytes, nullptr, &status));
  if (status != CL_SUCCESS) throw_status(status, action());
}

const Device& RawBuffer::device() const {
  if (!allocation_) throw Error("this buffer has no device yet: make it with Buffer(device, count)");
  return allocation_->device;
}

bool RawBuffer::overlaps(const RawBuffer& other) const {
  return allocation_ == other.allocation_ && !empty() && !other.empty() &&
         byte_offset_ < other.byte_offset_ + other.bytes() && other.byte_offset_ < byte_offset_ + bytes();
}

cl_mem RawBuffer::parent() const { return allocation_ ? allocation_->memory.get() : nullptr; }

cl_mem RawBuffer::get() const {
  if (empty()) return nullptr;
  if (bytes() == allocation_->bytes) return parent();

  const size_t alignment = device().info().buffer_alignment;
  if (byte_offset_ % alignment != 0) {
    throw Error(
        concat("a slice that starts at byte ", byte_offset_, " cannot be a sub-buffer: ", device().name(),
               " needs a multiple of ", alignment, ". Give the kernel slice.whole() and slice.offset()."),
        CL_MISALIGNED_SUB_BUFFER_OFFSET);
  }
  const std::lock_guard<std::mutex> lock(allocation_->mutex);
  detail::MemoryHandle& sub_buffer = allocation_->sub_buffers[{byte_offset_, bytes()}];
  if (!sub_buffer.get()) {
    const cl_buffer_region region{byte_offset_, bytes()};
    cl_int status;
    sub_buffer =
        detail::MemoryHandle(clCreateSubBuffer(parent(), 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status));
    check(status, "make a sub-buffer");
  }
  return sub_buffer.get();
}

RawBuffer RawBuffer::slice(size_t offset, size_t count) const {
  if (offset > count_ || count > count_ - offset) {
    throw Error(concat("cannot slice ", count, " elements at offset ", offset, " from a buffer of ", count_),
                CL_INVALID_VALUE);
  }
  RawBuffer part = *this;
  part.byte_offset_ += offset * type_.size;
  part.count_ = count;
  return part;
}

RawBuffer RawBuffer::whole() const {
  RawBuffer all = *this;
  all.byte_offset_ = 0;
  all.count_ = allocation_ ? allocation_->bytes / type_.size : 0;
  return all;
}

RawBuffer RawBuffer::as(ElementType type) const {
  if (bytes() % type.size != 0 || byte_offset_ % type.size != 0) {
    throw Error(concat("cannot see ", bytes(), " bytes at offset ", byte_offset_, " as ", type.name(),
                       ": both must be multiples of ", type.size),
                CL_INVALID_VALUE);
  }
  RawBuffer other = *this;
  other.type_ = type;
  other.count_ = bytes() / type.size;
  return other;
}

}  // namespace clkit
