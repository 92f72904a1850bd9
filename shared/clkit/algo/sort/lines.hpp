// What sort, argsort and top_k are made of. Nothing here is checked, and nothing may be empty but where it
// says so.
#pragma once

#include <clkit/algo/sort/sort.hpp>

namespace clkit::detail {

/// Dense lines of one length.
struct Lines {
  size_t count() const { return data.size() / length; }
  RawView matrix() const { return {data, Layout({count(), length})}; }

  RawBuffer data;
  size_t length;
};

/// In place. `values` may be empty.
Event sort_lines(const Queue& queue, const Lines& keys, const RawBuffer& values, const SortOptions& options);

/// Gives the first keys of each line in sorted order, and their indices: as many as those hold. `front` may
/// be empty.
Event sort_front(const Queue& queue, const Lines& keys, const RawBuffer& front, const RawBuffer& indices,
                 const SortOptions& options);

}  // namespace clkit::detail
