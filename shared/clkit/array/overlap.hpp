// Whether views share memory. Blocks of one matrix, or its even and odd columns, interleave and share none.
// Where strides are so tangled that the answer would take long, it is "yes".
#pragma once

#include <clkit/array/view.hpp>

namespace clkit::detail {

bool overlap(const RawView& a, const RawView& b);

/// Whether two of its elements are in one place.
bool overlaps_itself(const Layout& layout);

/// Whether each element of one is the same memory as that element of the other.
bool same_places(const RawView& a, const RawView& b);

}  // namespace clkit::detail
