// Checking and planning a call take about as long as its launch. Loops make the same calls again and again,
// so a queue notes the commands of a call that it has seen before, and from then on only issues those.
#pragma once

#include <clkit/runtime/queue.hpp>

#include <cstring>
#include <functional>
#include <optional>

namespace clkit::detail {

/// Everything that the commands of a call depend on. Overloads of add_to() say how each argument counts.
class CallKey {
 public:
  template <class... Parts>
  void add(const Parts&... parts) {
    (add_to(*this, parts), ...);
  }

  template <class T>
  void add_list(const T* items, size_t count) {
    add(count);
    if (count > 0) add_bytes(items, count * sizeof(T));
  }

  /// A key has dozens of small parts, and std::string::append() would be a call for each.
  void add_bytes(const void* bytes, size_t count) {
    if (size_ + count > room_.size()) room_.resize(2 * (size_ + count));
    std::memcpy(room_.data() + size_, bytes, count);
    size_ += count;
  }

  std::string_view bytes() const { return {room_.data(), size_}; }

 private:
  std::vector<char> room_ = std::vector<char>(512);
  size_t size_ = 0;
};

template <class T, class = std::enable_if_t<std::is_arithmetic_v<T> || std::is_enum_v<T>>>
void add_to(CallKey& key, T number) {
  key.add_bytes(&number, sizeof number);
}
inline void add_to(CallKey& key, std::string_view text) { key.add_list(text.data(), text.size()); }
inline void add_to(CallKey& key, ElementType type) { key.add(type.scalar, type.width, type.size); }
void add_to(CallKey& key, const RawBuffer& buffer);
template <class T>
void add_to(CallKey& key, const std::optional<T>& part) {
  part ? key.add(true, *part) : key.add(false);
}

Event run_or_replay(const Queue& queue, CallKey key, const std::function<Event()>& call);

/// Calls the function, or issues the commands that it gave before for the same arguments. It is called every
/// time if those are anything but launches, fills and copies. No buffer is kept alive.
template <class... Parameters>
Event repeatable(Event (*function)(const Queue&, Parameters...), const Queue& queue,
                 const Exactly<std::decay_t<Parameters>>&... arguments) {
  CallKey key;
  key.add(reinterpret_cast<uintptr_t>(function), arguments...);
  const auto call = [&] { return function(queue, arguments...); };
  return run_or_replay(queue, std::move(key), std::cref(call));
}

/// Has every call planned anew, since another kernel may be chosen for it.
void forget_calls();

/// What the queue tells the recording that this thread may be making. It notes each command, and then
/// explains those that can be repeated.
void note_command();
void explain_launch(const Kernel& kernel, const Range& range, Span<const Argument> arguments);
void explain_fill(const RawBuffer& buffer, const void* value);
void explain_copy(const RawBuffer& from, const RawBuffer& to);

}  // namespace clkit::detail
