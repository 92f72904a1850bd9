// A radix sort: a pass for each digit, lowest first, moves the keys between the user's buffer and a spare
// one. The short lines of a batch are each sorted within a group.

#include <clkit/algo/sort/sort.hpp>

#include <clkit/algo/scan/scan.hpp>
#include <clkit/array/staging.hpp>
#include <clkit/array/teams.hpp>

#include <algorithm>

namespace clkit {
namespace detail {
namespace {

// Places in the output are uints if that leaves two bits free, for the status of a look-back.
constexpr size_t most_for_narrow_places = (size_t{1} << 30) - (1 << 20);
// A line this long fills the device by itself.
constexpr size_t long_line = 1 << 20;
constexpr size_t keys_in_work_item = 8;  // of sort_short.cl

/// Dense lines of n keys and values, as unsigned integers. Without values, `values` is an empty buffer.
struct Job {
  size_t lines, n;
  RawBuffer keys, values;
  uint64_t flip;  // in a key's bits, so that they ascend as an unsigned integer
  unsigned bits;

  size_t value_bytes() const { return values.empty() ? 0 : values.type().size; }
  ElementType place_type() const { return bits_of(keys.size() <= most_for_narrow_places ? 4 : 8); }
};

class Passes {
 public:
  Passes(const Queue& queue, const TunedProgram& program, const Job& job)
      : workspace(queue),
        tiles(count_tiles(program, job.n, job.keys.type().size + job.value_bytes())),
        digits(size_t{1} << program["DIGIT_BITS"]),
        count(divide_up(job.bits, program["DIGIT_BITS"])),
        queue_(queue),
        program_(program),
        from_(job),
        to_(job) {
    to_.keys = workspace.take(job.keys.type(), job.keys.size());
    to_.values = workspace.take(job.values.type(), job.values.size());
  }

  template <class... Rest>
  Event run_on_keys(const char* kernel, const Range& range, const Rest&... rest) const {
    return queue_.run(program_.kernel(kernel), range, from_.keys.whole(), from_.keys.offset(), from_.n,
                      from_.flip, from_.bits, rest...);
  }

  /// After the last pass, the keys are in the user's buffer.
  Event move_keys(size_t pass, const RawBuffer& places) {
    Event event = run_on_keys("move_keys", in_groups(program_, tiles, from_.lines), pass, to_.keys.whole(),
                              to_.keys.offset(), from_.values.whole(), from_.values.offset(),
                              to_.values.whole(), to_.values.offset(), places.whole());
    std::swap(from_, to_);
    if (pass + 1 < count || count % 2 == 0) return event;
    if (!from_.values.empty()) queue_.copy(Buffer<uint32_t>(from_.values), Buffer<uint32_t>(to_.values));
    return queue_.copy(Buffer<uint32_t>(from_.keys), Buffer<uint32_t>(to_.keys));
  }

  Workspace workspace;
  const size_t tiles, digits, count;

 private:
  const Queue& queue_;
  const TunedProgram& program_;
  Job from_, to_;
};

/// Scanned digit by digit, the tiles' counts say where each tile's keys of each digit go.
Event count_and_move_each_digit(const Queue& queue, const TunedProgram& program, const Job& job) {
  Passes passes(queue, program, job);
  const RawBuffer places = passes.workspace.take(job.place_type(), job.lines * passes.tiles * passes.digits);
  Event event;
  for (size_t pass = 0; pass < passes.count; ++pass) {
    passes.run_on_keys("count_digits", in_groups(program, passes.tiles, job.lines), pass, places.whole());
    exclusive_scan(queue, RawView(places), places);
    event = passes.move_keys(pass, places);
  }
  return event;
}

/// One read counts the digits of all passes. In each pass, a tile learns its places by look-back.
Event sweep_once_for_each_digit(const Queue& queue, const TunedProgram& program, const Job& job) {
  Passes passes(queue, program, job);
  const size_t rows_of_ledger = job.keys.type().size + 1 + passes.tiles;
  const RawBuffer ledger = passes.workspace.take(job.place_type(), rows_of_ledger * passes.digits);
  queue.fill(Buffer<uint32_t>(ledger), 0);

  const size_t group = program["COUNT_GROUP"];
  const size_t groups = std::min(passes.tiles, program["COUNT_GROUPS"] * queue.device().info().compute_units);
  passes.run_on_keys("count_all_digits", Range{groups * group}.groups(group), ledger.whole());
  Event event;
  for (size_t pass = 0; pass < passes.count; ++pass) event = passes.move_keys(pass, ledger);
  return event;
}

Event sort_in_groups(const Queue& queue, const TunedProgram& program, const Job& job) {
  size_t team = 1;
  while (team * keys_in_work_item < job.n) team *= 2;
  const size_t group = queue.device().traits().group_size;
  return queue.run(program.kernel("sort_lines"),
                   Range{divide_up(job.lines, group / team) * team, group / team}.groups(team, group / team),
                   job.keys.whole(), job.keys.offset(), job.n, job.flip, job.bits, job.values.whole(),
                   job.values.offset(), job.lines);
}

bool is_short(const Device& device, const Job& job) {
  return job.lines > 1 && job.n <= keys_in_work_item * device.traits().group_size;
}

using Table = KernelTable<Job>;

Table table_for(const char* name, const char* on_hopper, const char* portable) {
  const Table::File onesweep{"sort_nvidia.cl", sweep_once_for_each_digit, groups_may_wait};
  const Table::Sizes one_line{[](const Device&, const Job& job) { return job.lines == 1; }};
  const Table::Sizes not_short{[](const Device& device, const Job& job) { return !is_short(device, job); }};
  return {
      name,
      "clkit/algo/sort/",
      {{"hopper", onesweep, on_hopper, one_line},
       {"volta", onesweep,
        "GROUP=256 BYTES=96 DIGIT_BITS=8 WINDOW=4 COUNT_GROUP=512 COUNT_GROUPS=2 COUNT_KIB=32", one_line},
       {"cpu", {"sort_cpu.cl", count_and_move_each_digit}, "GROUP=1 BYTES=1048576 DIGIT_BITS=8", not_short},
       {"portable", {"sort_portable.cl", count_and_move_each_digit}, portable, not_short},
       {"portable", {"sort_short.cl", sort_in_groups}, "", {is_short, "sort-short"}}}};
}

const Table keys_table = table_for(
    "sort", "GROUP=384 BYTES=128 DIGIT_BITS=8 WINDOW=4 COUNT_GROUP=768 COUNT_GROUPS=1 COUNT_KIB=128",
    "GROUP=128 BYTES=64 DIGIT_BITS=4");
const Table pairs_table = table_for(
    "sort-pairs", "GROUP=384 BYTES=224 DIGIT_BITS=8 WINDOW=4 COUNT_GROUP=768 COUNT_GROUPS=1 COUNT_KIB=128",
    "GROUP=128 BYTES=128 DIGIT_BITS=4");

Event sort_lines(const Queue& queue, const Job& job, bool floating) {
  if (job.lines > 1 && job.n >= long_line) {
    const auto line_of = [&](const RawBuffer& all, size_t line) {
      return all.empty() ? all : all.slice(line * job.n, job.n);
    };
    Event event;
    for (size_t line = 0; line < job.lines; ++line)
      event = sort_lines(queue,
                         {1, job.n, line_of(job.keys, line), line_of(job.values, line), job.flip, job.bits},
                         floating);
    return event;
  }
  return (job.values.empty() ? keys_table : pairs_table)
      .run(queue, job,
           {{"KEY_BYTES", job.keys.type().size},
            {"FLOATING", floating},
            {"VALUE_BYTES", job.value_bytes()},
            {"CLKIT_VALUE", job.place_type().name()},
            {"SHORT_ITEMS", keys_in_work_item},
            {"SHORT_GROUP", queue.device().traits().group_size}});
}

/// `values` is null for keys alone.
Event sort(const Queue& queue, const RawView& keys, const RawView* values, const Axes& axis,
           const SortOptions& options) {
  Checks checks(queue.device(), values ? "sort_by_key" : "sort");
  checks.require_wide_number("keys", keys);
  const ElementType key = keys.type();
  const unsigned all_bits = 8 * key.size, bits = options.key_bits == 0 ? all_bits : options.key_bits;
  if (bits > all_bits || (bits < all_bits && key != bits_of(key.size))) {
    checks.refuse(
        concat("key_bits is ", bits, ", but ",
               bits > all_bits ? concat("a key has only ", all_bits, " bits") : "the keys are not unsigned"));
  }
  if (values && values->type().size != 4 && values->type().size != 8)
    checks.refuse("a value has 4 or 8 bytes: sort indices to larger ones");

  const size_t along = checks.axis_of(keys.shape(), axis), n = keys.shape()[along];
  std::vector<size_t> order;
  for (size_t other = 0; other < keys.rank(); ++other)
    order.push_back(other + 1 == keys.rank() ? along : other + (other >= along));
  const RawView key_lines = checks.writes("keys", keys, keys.shape()).permuted(order);
  const RawView value_lines = values ? checks.writes("values", *values, keys.shape()).permuted(order)
                                     : Buffer<uint32_t>(queue.device(), 0);
  if (n < 2 || keys.size() == 0) return {};

  Staging staging(queue);
  const auto dense = [&](const RawView& lines) {
    return staging.input_and_output(lines).as(bits_of(lines.type().size));
  };
  const uint64_t sign = uint64_t{1} << (all_bits - 1);
  const uint64_t flip =
      (key.is_signed_integer() ? sign : 0) ^ (options.order == SortOrder::descending ? sign | (sign - 1) : 0);
  return staging.finish(sort_lines(
      queue, {keys.size() / n, n, dense(key_lines), dense(value_lines), flip, bits}, key.is_floating()));
}

}  // namespace
}  // namespace detail

Event sort(const Queue& queue, const RawView& keys, const Axes& axis, const SortOptions& options) {
  return detail::sort(queue, keys, nullptr, axis, options);
}

Event sort_by_key(const Queue& queue, const RawView& keys, const RawView& values, const Axes& axis,
                  const SortOptions& options) {
  return detail::sort(queue, keys, &values, axis, options);
}

}  // namespace clkit
