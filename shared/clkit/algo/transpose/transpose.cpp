#include <clkit/algo/transpose/transpose.hpp>

#include <clkit/array/checks.hpp>

namespace clkit::detail {

Event transpose(const Queue& queue, size_t rows, size_t columns, const RawView& in, const RawView& out,
                size_t batch) {
  Checks checks(queue.device(), "transpose");
  const RawView from = checks.reads("in", in, {batch, rows, columns});
  return copy(queue, from.transposed(), checks.writes("out", out, {batch, columns, rows}));
}

}  // namespace clkit::detail
