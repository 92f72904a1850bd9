#include <clkit/algo/transpose/transpose.hpp>

#include <clkit/array/call_key.hpp>
#include <clkit/array/checks.hpp>

namespace clkit::detail {
namespace {

Event plan_transpose(const Queue& queue, size_t rows, size_t columns, const RawView& in, const RawView& out,
                     size_t batch) {
  Checks checks(queue.device(), "transpose");
  const RawView from = checks.reads("in", in, {batch, rows, columns});
  return copy(queue, from.transposed(), checks.writes("out", out, {batch, columns, rows}));
}

}  // namespace

Event transpose(const Queue& queue, size_t rows, size_t columns, const RawView& in, const RawView& out,
                size_t batch) {
  return repeatable(plan_transpose, queue, rows, columns, in, out, batch);
}

}  // namespace clkit::detail
