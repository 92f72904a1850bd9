#pragma once

#include <clkit/base/element.hpp>
#include <clkit/runtime/device.hpp>

#include <memory>

namespace clkit {

enum class Memory {
  device,  // where kernels are fastest
  pinned,  // host memory that the device reaches directly: Queue::map() it for the fastest transfers
};

namespace detail {
struct Allocation;
class Recording;
}  // namespace detail

/// The part of Buffer<T> that does not depend on T.
class RawBuffer {
 public:
  RawBuffer(const Device& device, ElementType type, size_t count, Memory memory = Memory::device);
  static RawBuffer adopt(const Device& device, ElementType type, cl_mem memory);
  RawBuffer(const RawBuffer&) = default;
  RawBuffer& operator=(const RawBuffer&) = default;
  /// These two leave `other` empty. A kernel does not take it, not even as a null pointer.
  RawBuffer(RawBuffer&& other) noexcept { *this = std::move(other); }
  RawBuffer& operator=(RawBuffer&& other) noexcept;

  size_t size() const { return count_; }
  size_t bytes() const { return count_ * type_.size; }
  bool empty() const { return count_ == 0; }
  ElementType type() const { return type_; }
  const Device& device() const;

  /// Where a slice starts in whole(), in elements.
  size_t offset() const { return byte_offset_ / type_.size; }
  size_t byte_offset() const { return byte_offset_; }
  bool overlaps(const RawBuffer& other) const;
  /// Where it starts in the driver's buffer, in bytes. Unlike byte_offset(), it compares adopted sub-buffers.
  size_t position() const;
  /// CL_MEM_READ_WRITE, unless an adopted buffer is CL_MEM_READ_ONLY or CL_MEM_WRITE_ONLY for kernels.
  cl_mem_flags access() const;

  /// The raw handle, null for an empty buffer. For a slice it is a sub-buffer, which must start at
  /// a multiple of DeviceInfo::buffer_alignment.
  cl_mem get() const;
  /// The handle that byte_offset() counts from.
  cl_mem parent() const;
  detail::Allocation& allocation() const { return *allocation_; }
  bool moved_from() const { return moved_from_; }

  RawBuffer slice(size_t offset, size_t count) const;
  RawBuffer whole() const;
  RawBuffer as(ElementType type) const;

 protected:
  explicit RawBuffer(ElementType type) : type_(type) {}

 private:
  friend class detail::Recording;

  std::shared_ptr<detail::Allocation> allocation_;
  ElementType type_;
  size_t byte_offset_ = 0;
  size_t count_ = 0;
  bool moved_from_ = false;
};

/// An array on a device. Copies and slices share its memory, which is freed with the last of them.
/// A new buffer's contents are undefined; the debug build sets every bit.
template <class T>
class Buffer : public RawBuffer {
  static_assert(std::is_trivially_copyable_v<T>, "a buffer holds plain data");

 public:
  using value_type = T;

  /// Empty, and on no device yet.
  Buffer() : RawBuffer(element_type<T>) {}
  Buffer(const Device& device, size_t count, Memory memory = Memory::device)
      : RawBuffer(device, element_type<T>, count, memory) {}
  /// Someone else's buffer or sub-buffer in the device's context, which is retained. Null is an empty one.
  static Buffer adopt(const Device& device, cl_mem memory) {
    return Buffer(RawBuffer::adopt(device, element_type<T>, memory));
  }
  /// The same bytes, seen as T.
  explicit Buffer(const RawBuffer& other) : RawBuffer(other.as(element_type<T>)) {}

  /// A view of `count` elements, which copies, algorithms and your own kernels take in a buffer's place.
  Buffer slice(size_t offset, size_t count) const { return Buffer(RawBuffer::slice(offset, count)); }
  /// The buffer that this one is a slice of.
  Buffer whole() const { return Buffer(RawBuffer::whole()); }

  /// The same bytes, seen as another type.
  template <class Other>
  Buffer<Other> as() const {
    return Buffer<Other>(static_cast<const RawBuffer&>(*this));
  }
};

/// Large buffers are kept for reuse after their last handle, up to a sixteenth of the device's memory or 1
/// GiB. This gives them back, and returns their bytes. An allocation that would fail does so by itself.
uint64_t release_freed_memory(const Device& device);

/// An argument for a `local T*` parameter: `count` elements for each group.
template <class T>
struct Local {
  explicit Local(size_t elements) : count(elements) {}
  size_t count;
};

}  // namespace clkit
