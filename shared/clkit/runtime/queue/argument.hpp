#pragma once

#include <clkit/base/span.hpp>
#include <clkit/runtime/buffer.hpp>
#include <clkit/runtime/image.hpp>

namespace clkit::detail {

template <class T>
inline constexpr bool is_local = false;
template <class T>
inline constexpr bool is_local<Local<T>> = true;

/// One argument of Queue::run with its C++ type noted. It points to the caller's object.
struct Argument {
  enum class Kind { value, buffer, local, image, sampler };

  Kind kind = Kind::value;
  ElementType type;
  const void* object = nullptr;  // the value, RawBuffer, RawImage or Sampler; null for a null pointer
  size_t local_count = 0;

  template <class T>
  static Argument of(const T& argument) {
    if constexpr (std::is_base_of_v<RawBuffer, T>) {
      return {Kind::buffer, argument.type(), static_cast<const RawBuffer*>(&argument)};
    } else if constexpr (std::is_null_pointer_v<T>) {
      return {Kind::buffer, {}, nullptr};
    } else if constexpr (is_local<T>) {
      return of_local(argument);
    } else if constexpr (std::is_base_of_v<RawImage, T>) {
      return {Kind::image, {}, static_cast<const RawImage*>(&argument)};
    } else if constexpr (std::is_same_v<T, Sampler>) {
      return {Kind::sampler, {}, &argument};
    } else {
      static_assert(std::is_trivially_copyable_v<T> && !std::is_pointer_v<std::decay_t<T>>,
                    "a kernel cannot see host memory: pass a Buffer, as queue.upload(array) gives");
      return {Kind::value, element_type<T>, &argument};
    }
  }

  template <class T>
  static Argument of_local(const Local<T>& argument) {
    return {Kind::local, element_type<T>, nullptr, argument.count};
  }
};

}  // namespace clkit::detail
