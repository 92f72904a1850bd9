#pragma once

#include <cstddef>
#include <vector>

namespace clkit::detail {

/// For a large new array, whose faults in small pages would cost more than a transfer does.
void ask_for_huge_pages(void* array, size_t bytes);

/// A vector whose every element is about to be overwritten. Filling it with zeros first would take one thread
/// several times as long as a transfer. The standard offers no way round that, but GCC's vector lets a
/// derived class move its end.
template <class T>
std::vector<T> unfilled_vector(size_t size) {
  struct Unfilled : std::vector<T> {
    explicit Unfilled(size_t count) {
      this->reserve(count);
      ask_for_huge_pages(this->data(), count * sizeof(T));
#if defined(__GLIBCXX__) && !defined(_GLIBCXX_DEBUG) && !defined(_GLIBCXX_SANITIZE_VECTOR)
      this->_M_impl._M_finish += count;
#else
      this->resize(count);
#endif
    }
  };
  return Unfilled(size);
}

}  // namespace clkit::detail
