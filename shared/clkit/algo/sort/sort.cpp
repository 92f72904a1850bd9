#include <clkit/algo/sort/sort.hpp>

#include <clkit/algo/sort/lines.hpp>
#include <clkit/array/call_key.hpp>
#include <clkit/array/checks.hpp>
#include <clkit/array/staging.hpp>

namespace clkit {
namespace detail {
namespace {

void check_keys(const Checks& checks, const RawView& keys, const SortOptions& options) {
  checks.require_wide_number("keys", keys);
  const unsigned all_bits = 8 * keys.type().size, bits = options.key_bits == 0 ? all_bits : options.key_bits;
  if (bits > all_bits || (bits < all_bits && keys.type() != bits_of(keys.type().size))) {
    checks.refuse(
        concat("key_bits is ", bits, ", but ",
               bits > all_bits ? concat("a key has only ", all_bits, " bits") : "the keys are not unsigned"));
  }
}

Event sort(const Queue& queue, const RawView& keys, const std::optional<RawView>& values, const Axes& axis,
           const SortOptions& options) {
  Checks checks(queue.device(), values ? "sort_by_key" : "sort");
  check_keys(checks, keys, options);
  if (values && values->type().size != 4 && values->type().size != 8)
    checks.refuse("a value has 4 or 8 bytes: sort indices to larger ones");

  const size_t along = checks.axis_of(keys.shape(), axis), n = keys.shape()[along];
  const RawView key_lines = with_axis_last(checks.writes("keys", keys, keys.shape()), along);
  const RawView value_lines = values ? with_axis_last(checks.writes("values", *values, keys.shape()), along)
                                     : Buffer<uint32_t>(queue.device(), 0);
  if (n < 2 || keys.size() == 0) return {};

  Staging staging(queue);
  const Lines dense_keys{staging.input_and_output(key_lines), n};
  return staging.finish(sort_lines(queue, dense_keys, staging.input_and_output(value_lines), options));
}

Event sort_indices(const Queue& queue, const RawView& keys, const Axes& axis, const RawView& indices,
                   const SortOptions& options) {
  Checks checks(queue.device(), "argsort");
  check_keys(checks, keys, options);
  const size_t along = checks.axis_of(keys.shape(), axis), n = keys.shape()[along];
  checks.require_indices("indices", indices, n);
  const RawView key_lines = with_axis_last(checks.reads("keys", keys), along);
  const RawView index_lines = with_axis_last(checks.writes("indices", indices, keys.shape()), along);
  if (keys.size() == 0) return {};

  Staging staging(queue);
  const Lines dense_keys{staging.input(key_lines), n};
  return staging.finish(sort_front(queue, dense_keys, RawBuffer(queue.device(), keys.type(), 0),
                                   staging.output(index_lines), options));
}

}  // namespace

void add_to(CallKey& key, const SortOptions& options) {
  const auto& [order, key_bits] = options;
  key.add(order, key_bits);
}

}  // namespace detail

Event sort(const Queue& queue, const RawView& keys, const Axes& axis, const SortOptions& options) {
  return detail::repeatable(detail::sort, queue, keys, {}, axis, options);
}

Event sort_by_key(const Queue& queue, const RawView& keys, const RawView& values, const Axes& axis,
                  const SortOptions& options) {
  return detail::repeatable(detail::sort, queue, keys, values, axis, options);
}

Event argsort(const Queue& queue, const RawView& keys, const Axes& axis, const RawView& indices,
              const SortOptions& options) {
  return detail::repeatable(detail::sort_indices, queue, keys, axis, indices, options);
}

}  // namespace clkit
