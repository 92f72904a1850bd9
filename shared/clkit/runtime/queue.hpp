#pragma once

#include <clkit/runtime/event.hpp>
#include <clkit/runtime/kernel.hpp>
#include <clkit/runtime/memory/unfilled_vector.hpp>
#include <clkit/runtime/queue/argument.hpp>
#include <clkit/runtime/range.hpp>

namespace clkit {

/// With Profiling::on, Event::seconds() tells how long each command took. Launches cost a little more.
enum class Profiling { off, on };

/// What the host will do with a mapped buffer. `write` discards the old contents.
enum class Access {
  read = CL_MAP_READ,
  write = CL_MAP_WRITE_INVALIDATE_REGION,
  read_write = CL_MAP_READ | CL_MAP_WRITE,
};

namespace detail {
struct QueueState;
}  // namespace detail

template <class T>
class Mapping;

/// Runs commands on a device, in the order given. Copies share one queue, and the last of them
/// waits for its work to end. Any thread may use it.
///
/// A host array is a std::vector, a std::array, a C array or a Span. It must be as long as the
/// buffer: slice() the buffer to copy a part.
class Queue {
 public:
  explicit Queue(const Device& device, Profiling profiling = Profiling::off);
  /// Someone else's queue, which is retained; device() has its context. Commands keep their places among the
  /// owner's, even if the queue runs out of order. The last copy does not wait.
  static Queue adopt(cl_command_queue queue);

  /// Starts a kernel, and returns without waiting. Arguments are checked against its signature.
  template <class... Arguments>
  Event run(const Kernel& kernel, const Range& range, const Arguments&... arguments) const {
    const detail::Argument list[] = {detail::Argument::of(arguments)..., {}};
    return launch(kernel, range, {list, sizeof...(arguments)});
  }

  /// The same, for a list of arguments that is made at run time.
  Event launch(const Kernel& kernel, const Range& range, Span<const detail::Argument> arguments) const;

  /// A new buffer that holds a copy of the array.
  template <class Array>
  Buffer<ElementOf<Array>> upload(const Array& array) const {
    Buffer<ElementOf<Array>> buffer(device(), std::size(array));
    write(array, buffer);
    return buffer;
  }

  /// A new vector that holds a copy of the buffer or image.
  template <class Container>
  std::vector<typename Container::value_type> download(const Container& source) const {
    auto array = detail::unfilled_vector<typename Container::value_type>(source.size());
    read(source, array);
    return array;
  }

  /// Copies to the device. The array may change as soon as this returns.
  template <class Array>
  void write(const Array& array, const Buffer<ElementOf<Array>>& buffer) const {
    write_elements(std::data(array), std::size(array), buffer, true);
  }
  template <class Array>
  void write(const Array& pixels, const Image<ElementOf<Array>>& image) const {
    write_pixels(std::data(pixels), std::size(pixels), image);
  }

  /// Waits for the commands before it, and copies to the host.
  template <class Array>
  void read(const Buffer<ElementOf<Array>>& buffer, Array&& array) const {
    read_elements(buffer, std::data(array), std::size(array), true);
  }
  template <class Array>
  void read(const Image<ElementOf<Array>>& image, Array&& pixels) const {
    read_pixels(image, std::data(pixels), std::size(pixels));
  }

  /// These two return at once. Leave the array alone, and alive, until the event is done.
  template <class Array>
  Event write_async(Array&& array, const Buffer<ElementOf<Array>>& buffer) const {
    static_assert(outlives_call<Array>, "a temporary array would be gone before the copy ran");
    return write_elements(std::data(array), std::size(array), buffer, false);
  }
  template <class Array>
  Event read_async(const Buffer<ElementOf<Array>>& buffer, Array&& array) const {
    static_assert(outlives_call<Array>, "a temporary array would be gone before the copy ran");
    return read_elements(buffer, std::data(array), std::size(array), false);
  }

  /// Copies within the device. The two must be equally long, and must not overlap.
  template <class T>
  Event copy(const Buffer<T>& from, const Buffer<T>& to) const {
    return copy_elements(from, to);
  }

  template <class T>
  Event fill(const Buffer<T>& buffer, const Exactly<T>& value) const {
    return fill_elements(buffer, &value);
  }

  /// Lends the buffer to the host until the Mapping ends. Kernels must not use it meanwhile.
  /// Where the host and the device share memory, nothing is copied.
  template <class T>
  Mapping<T> map(const Buffer<T>& buffer, Access access = Access::read_write) const {
    return Mapping<T>(*this, buffer, static_cast<T*>(map_elements(buffer, access)));
  }

  /// Holds back all later commands until these events, of any queue of this device, are done:
  /// queue.after({copied}).run(...).
  const Queue& after(const std::vector<Event>& events) const;
  /// An event that is done when all earlier commands are.
  Event marker() const;

  /// Sends the commands to the device without waiting.
  void flush() const;
  /// Waits for all commands.
  void finish() const;

  const Device& device() const;
  cl_command_queue get() const;
  detail::QueueState& state() const { return detail::usable(state_.get(), "Queue"); }

 private:
  template <class T>
  friend class Mapping;
  friend class detail::Recording;

  explicit Queue(std::shared_ptr<detail::QueueState> state) : state_(std::move(state)) {}

  template <class Array>
  static constexpr bool outlives_call =
      std::is_reference_v<Array> || std::is_same_v<Array, Span<ElementOf<Array>>> ||
      std::is_same_v<Array, Span<const ElementOf<Array>>>;

  Event write_elements(const void* array, size_t count, const RawBuffer& buffer, bool wait) const;
  Event read_elements(const RawBuffer& buffer, void* array, size_t count, bool wait) const;
  Event copy_elements(const RawBuffer& from, const RawBuffer& to) const;
  Event fill_elements(const RawBuffer& buffer, const void* value) const;
  void* map_elements(const RawBuffer& buffer, Access access) const;
  void unmap_elements(const RawBuffer& buffer, void* address) const noexcept;
  void write_pixels(const void* pixels, size_t count, const RawImage& image) const;
  void read_pixels(const RawImage& image, void* pixels, size_t count) const;

  std::shared_ptr<detail::QueueState> state_;
};

/// A buffer as a host array, from Queue::map().
template <class T>
class Mapping : public Span<T> {
 public:
  Mapping(Queue queue, const Buffer<T>& buffer, T* address)
      : Span<T>(address, buffer.size()), queue_(std::move(queue)), buffer_(buffer) {}
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping() { queue_.unmap_elements(buffer_, this->data()); }

 private:
  Queue queue_;
  Buffer<T> buffer_;
};

}  // namespace clkit
