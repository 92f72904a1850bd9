// The best k keys of a line lie in the k chunks whose own best keys are the best. So one read finds each
// chunk's best, and two much smaller problems are left: to choose k chunks, and to choose among their keys.

#include <clkit/algo/reduce/reduce.hpp>
#include <clkit/algo/sort/lines.hpp>
#include <clkit/array/call_key.hpp>
#include <clkit/array/checks.hpp>
#include <clkit/array/staging.hpp>
#include <clkit/tuning/kernel_table.hpp>

namespace clkit {
namespace detail {
namespace {

// With shorter chunks, or fewer keys in all, one sort is quicker.
constexpr size_t least_chunk = 4, few_keys = 4096;

const TuningTable table{"top-k", "clkit/algo/sort/", {{"portable", "top_k.cl", "GROUP=256"}}};

/// The key that a sort would put first. NaN is the greatest.
Operator first_of(SortOrder order, ElementType key) {
  if (order == SortOrder::descending) return Operator::max();
  return key.is_floating() ? Operator("a < b || b != b ? a : b", "NAN") : Operator::min();
}

Event find_front(const Queue& queue, const Lines& keys, const RawBuffer& front, const RawBuffer& indices,
                 SortOrder order) {
  const size_t lines = keys.count(), n = keys.length, k = indices.size() / lines;
  size_t chunk_bits = 0;
  while (k << (2 * chunk_bits + 2) <= n) ++chunk_bits;
  const size_t chunk = size_t{1} << chunk_bits, chunks = n / chunk;
  if (chunk < least_chunk || keys.data.size() <= few_keys)
    return sort_front(queue, keys, front, indices, {order});

  Workspace workspace(queue);
  const ElementType key = keys.data.type();
  const Lines bests{workspace.take(key, lines * chunks), chunks};
  reduce(queue, RawView(keys.data, Layout({lines, chunks, chunk}, {n, chunk, 1})), Axes{2}, bests.data,
         first_of(order, key));
  const Lines chosen{workspace.take(indices.type(), lines * k), k};
  const Buffer<uint32_t> no_values(queue.device(), 0);
  find_front(queue, bests, RawBuffer(queue.device(), key, 0), chosen.data, order);
  sort_lines(queue, chosen, no_values, {});  // so that equal keys stay in their order

  // The keys after the last whole chunk are candidates too.
  const size_t count = k * chunk + n % chunk;
  const Lines candidates{workspace.take(key, lines * count), count};
  const TunedProgram& program =
      tuned_program(queue.device(), table, {{"KEY", key.name()}, {"INDEX", indices.type().name()}});
  queue.run(program.kernel("copy_chunks"), cover(count, lines).groups(program.group()), chosen.data.whole(),
            k, chunk_bits, n, keys.data.whole(), keys.data.offset(), candidates.data.whole(), count);
  find_front(queue, candidates, front, indices, order);
  return queue.run(program.kernel("restore_indices"), cover(lines * k).groups(program.group()),
                   chosen.data.whole(), k, chunk_bits, n, indices.whole(), indices.offset(), lines);
}

Event plan_top_k(const Queue& queue, const RawView& keys, size_t k, const Axes& axis, const RawView& values,
                 const RawView& indices, SortOrder order) {
  Checks checks(queue.device(), "top_k");
  checks.require_wide_number("keys", keys);
  checks.require_arithmetic(keys.type());
  checks.require_type("values", values, {keys.type()});
  Shape shape = keys.shape();
  const size_t along = checks.axis_of(shape, axis), n = shape[along];
  if (k > n) checks.refuse(concat("k is ", k, ", but a line has only ", n, " keys"));
  checks.require_indices("indices", indices, n);
  shape[along] = k;
  const RawView key_lines = with_axis_last(checks.reads("keys", keys), along);
  const RawView value_lines = with_axis_last(checks.writes("values", values, shape), along);
  const RawView index_lines = with_axis_last(checks.writes("indices", indices, shape), along);
  if (value_lines.size() == 0) return {};

  Staging staging(queue);
  const Lines dense_keys{staging.input(key_lines), n};
  const RawBuffer front = staging.output(value_lines);
  return staging.finish(find_front(queue, dense_keys, front, staging.output(index_lines), order));
}

}  // namespace
}  // namespace detail

Event top_k(const Queue& queue, const RawView& keys, size_t k, const Axes& axis, const RawView& values,
            const RawView& indices, SortOrder order) {
  return detail::repeatable(detail::plan_top_k, queue, keys, k, axis, values, indices, order);
}

}  // namespace clkit
