#include <clkit/runtime/buffer.hpp>

#include <clkit/base/text.hpp>
#include <clkit/runtime/device/device_state.hpp>
#include <clkit/runtime/memory/allocation.hpp>

namespace clkit {
namespace {

constexpr size_t most_kept_sub_buffers = 256;

detail::MemoryHandle create_sub_buffer(const detail::Allocation& allocation, size_t offset, size_t bytes) {
  const size_t alignment = allocation.device.info().buffer_alignment;
  if (offset % alignment != 0) {
    throw Error(
        concat("a slice that starts at byte ", offset, " cannot be a sub-buffer: ", allocation.device.name(),
               " needs a multiple of ", alignment, ". Give the bare API slice.whole() and slice.offset()."),
        CL_MISALIGNED_SUB_BUFFER_OFFSET);
  }
  // A sub-buffer cannot have sub-buffers, so all are cut from the block.
  const cl_buffer_region region{allocation.origin + offset, bytes};
  cl_int status;
  detail::MemoryHandle part(
      clCreateSubBuffer(allocation.block.get(), 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status));
  check(status, "make a sub-buffer");
  return part;
}

detail::MemoryHandle sub_buffer(detail::Allocation& allocation, size_t offset, size_t bytes,
                                size_t most_kept) {
  const std::pair place(offset, bytes);
  const std::lock_guard<std::mutex> lock(allocation.mutex);
  auto& kept = allocation.sub_buffers;
  if (const auto found = kept.find(place); found != kept.end()) return found->second;
  detail::MemoryHandle part = create_sub_buffer(allocation, offset, bytes);
  if (kept.size() < most_kept) kept.emplace(place, part);
  return part;
}

}  // namespace

detail::Allocation::~Allocation() {
  if (!is_reusable || forked()) return;
  const uint64_t bound = std::min<uint64_t>(device.info().global_memory / 16, 1 << 30);
  device.state().pool.keep(block, bytes, flags, bound);
}

uint64_t release_freed_memory(const Device& device) { return device.state().pool.release(); }

detail::MemoryHandle detail::sub_buffer_for_launch(Allocation& allocation, size_t offset, size_t bytes) {
  return sub_buffer(allocation, offset, bytes, most_kept_sub_buffers);
}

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
  // Without the flag, PoCL allocates at the first use, and aborts if it cannot.
  const bool on_host = memory == Memory::pinned || device.info().unified_memory;
  const size_t zone = detail::GuardZones::size_for(device, bytes);
  const cl_mem_flags flags = CL_MEM_READ_WRITE | (on_host ? CL_MEM_ALLOC_HOST_PTR : 0);
  const bool is_pooled = detail::MemoryPool::suits(device, bytes);
  detail::MemoryHandle block = is_pooled ? device.state().pool.take(bytes, flags) : detail::MemoryHandle();
  for (cl_int status; !block.get();) {
    block = detail::MemoryHandle(clCreateBuffer(device.context(), flags, bytes + 2 * zone, nullptr, &status));
    if (status != CL_SUCCESS && !detail::makes_room(device, status))
      throw_status(status, concat(action(), " (", describe_bytes(bytes), ")"));
  }
  allocation_->flags = flags;
  allocation_->is_reusable = is_pooled;
  allocation_->block = block;
  allocation_->origin = zone;
  if (zone > 0) allocation_->guards.emplace(device, block, bytes, type);
  allocation_->memory = zone > 0 ? create_sub_buffer(*allocation_, 0, bytes) : block;
}

RawBuffer RawBuffer::adopt(const Device& device, ElementType type, cl_mem memory) {
  RawBuffer buffer(device, type, 0);
  if (!memory) return buffer;
  const auto query = [&](auto zero, cl_mem_info key) {
    return detail::query_value<decltype(zero)>(clGetMemObjectInfo, memory, key);
  };
  detail::Allocation& allocation = *buffer.allocation_;
  allocation.memory = detail::MemoryHandle::retained(memory);
  if (query(cl_mem_object_type{}, CL_MEM_TYPE) != CL_MEM_OBJECT_BUFFER)
    throw Error("cannot adopt an image as a Buffer: use Image::adopt", CL_INVALID_MEM_OBJECT);
  detail::require_context(device, query(cl_context{}, CL_MEM_CONTEXT), "the buffer to adopt");

  allocation.bytes = query(size_t{}, CL_MEM_SIZE);
  if (allocation.bytes % type.size != 0) {
    throw Error(
        concat("cannot adopt ", allocation.bytes, " bytes as ", type.name(), ": that is no multiple of ",
               type.size, ". Adopt them as uint8_t, and use slice() and as<T>()."),
        CL_INVALID_BUFFER_SIZE);
  }
  buffer.count_ = allocation.bytes / type.size;

  cl_mem block = query(cl_mem{}, CL_MEM_ASSOCIATED_MEMOBJECT);
  allocation.block = detail::MemoryHandle::retained(block ? block : memory);
  allocation.origin = block ? query(size_t{}, CL_MEM_OFFSET) : 0;
  allocation.adopted = true;
  allocation.misaligned = reinterpret_cast<uintptr_t>(query(static_cast<void*>(nullptr), CL_MEM_HOST_PTR)) %
                              device.info().buffer_alignment !=
                          0;
  if (const auto limit = query(cl_mem_flags{}, CL_MEM_FLAGS) & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY))
    allocation.access = limit;
  return buffer;
}

RawBuffer& RawBuffer::operator=(RawBuffer&& other) noexcept {
  type_ = other.type_;
  allocation_ = std::exchange(other.allocation_, nullptr);
  byte_offset_ = std::exchange(other.byte_offset_, 0);
  count_ = std::exchange(other.count_, 0);
  moved_from_ = std::exchange(other.moved_from_, true);
  return *this;
}

const Device& RawBuffer::device() const {
  if (moved_from_) detail::throw_unusable("Buffer");
  if (!allocation_) throw Error("this buffer has no device yet: make it with Buffer(device, count)");
  return allocation_->device;
}

bool RawBuffer::overlaps(const RawBuffer& other) const {
  return !empty() && !other.empty() && allocation_->block.get() == other.allocation_->block.get() &&
         position() < other.position() + other.bytes() && other.position() < position() + bytes();
}

size_t RawBuffer::position() const { return allocation_ ? allocation_->origin + byte_offset_ : 0; }

cl_mem_flags RawBuffer::access() const { return allocation_ ? allocation_->access : CL_MEM_READ_WRITE; }

cl_mem RawBuffer::parent() const {
  if (!allocation_) return nullptr;
  allocation_->is_reusable = false;
  return allocation_->memory.get();
}

cl_mem RawBuffer::get() const {
  if (empty()) return nullptr;
  cl_mem all = parent();
  return bytes() == allocation_->bytes ? all
                                       : sub_buffer(*allocation_, byte_offset_, bytes(), SIZE_MAX).get();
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
