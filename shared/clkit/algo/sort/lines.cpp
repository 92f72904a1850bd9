// A radix sort: a pass for each digit, lowest first, moves the keys between the user's buffer and a spare
// one. A short line is sorted within a group, by a network.

#include <clkit/algo/sort/lines.hpp>

#include <clkit/algo/scan/scan.hpp>
#include <clkit/array/map.hpp>
#include <clkit/array/teams.hpp>

#include <algorithm>
#include <utility>

namespace clkit::detail {
namespace {

// Places in the output are uints if that leaves two bits free, for the status of a look-back.
constexpr size_t most_for_narrow_places = (size_t{1} << 30) - (1 << 20);
// A line this long fills the device by itself.
constexpr size_t long_line = 1 << 20;
// Of sort_short.cl.
constexpr size_t least_tile = 1024;

/// Dense lines of n keys and values, as unsigned integers. Without values, `values` is an empty buffer.
struct Job {
  size_t lines, n;
  RawBuffer keys, values;
  uint64_t flip;  // in a key's bits, so that they ascend as an unsigned integer
  unsigned bits;
  bool floating;
  // Short lines only. If there is one, `keys` and `values` get the first `kept` of each line of its keys, and
  // their values, or without any their indices. Its last line may be short.
  std::optional<RawBuffer> source{};
  RawBuffer source_values = values;
  size_t kept = n;

  size_t value_bytes() const { return values.empty() ? 0 : values.type().size; }
  ElementType place_type() const { return bits_of(keys.size() <= most_for_narrow_places ? 4 : 8); }
  unsigned line_bits() const { return n <= 1 ? 0 : 64 - __builtin_clzll(n - 1); }
  size_t least_short_tile() const { return std::max(size_t{1} << line_bits(), least_tile); }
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
  template <class... Rest>
  Event move_keys(size_t pass, const RawBuffer& places, const Rest&... rest) {
    Event event = run_on_keys("move_keys", in_groups(program_, tiles, from_.lines), pass, to_.keys.whole(),
                              to_.keys.offset(), from_.values.whole(), from_.values.offset(),
                              to_.values.whole(), to_.values.offset(), places.whole(), rest...);
    std::swap(from_, to_);
    if (pass + 1 < count || count % 2 == 0) return event;
    if (!from_.values.empty()) queue_.copy(Buffer<uint32_t>(from_.values), Buffer<uint32_t>(to_.values));
    return queue_.copy(Buffer<uint32_t>(from_.keys), Buffer<uint32_t>(to_.keys));
  }

  /// Scanned digit by digit, the tiles' counts say where each tile's keys of each digit go.
  template <class... Rest>
  Event count_and_move(const RawBuffer& places, const Rest&... rest) {
    Event event;
    for (size_t pass = 0; pass < count; ++pass) {
      run_on_keys("count_digits", in_groups(program_, tiles, from_.lines), pass, places.whole(), rest...);
      exclusive_scan(queue_, RawView(places), places);
      event = move_keys(pass, places, rest...);
    }
    return event;
  }

  RawBuffer take_places() { return workspace.take(from_.place_type(), from_.lines * tiles * digits); }
  const Job& spare() const { return to_; }

  Workspace workspace;
  const size_t tiles, digits;
  size_t count;

 private:
  const Queue& queue_;
  const TunedProgram& program_;
  Job from_, to_;
};

Event count_and_move_each_digit(const Queue& queue, const TunedProgram& program, const Job& job) {
  Passes passes(queue, program, job);
  return passes.count_and_move(passes.take_places());
}

Event sort_on_cpu(const Queue& queue, const TunedProgram& program, const Job& job) {
  Passes passes(queue, program, job);
  const RawBuffer places = passes.take_places();
  if (job.keys.type().size == 4) return passes.count_and_move(places, nullptr, passes.count);

  const RawBuffer ranges = passes.workspace.take(job.keys.type(), 2 * job.lines * passes.tiles);
  passes.run_on_keys("find_ranges", in_groups(program, passes.tiles, job.lines), ranges);
  const size_t enough = round_up(divide_up(32, program["DIGIT_BITS"]), 2);
  if (passes.count <= enough) return passes.count_and_move(places, ranges, passes.count);

  passes.count = enough;
  passes.count_and_move(places, ranges, enough);
  const Job& spare = passes.spare();
  return passes.run_on_keys(
      "finish_runs", in_groups(program, std::min(8 * passes.tiles, passes.digits), job.lines),
      job.values.whole(), job.values.offset(), spare.keys.whole(), spare.keys.offset(), spare.values.whole(),
      spare.values.offset(), places.whole(), passes.tiles, ranges, enough);
}

/// One read counts the digits of all passes. In each pass, a tile learns its places by look-back.
Event sweep_once_for_each_digit(const Queue& queue, const TunedProgram& program, const Job& job) {
  Passes passes(queue, program, job);
  const size_t rows_of_ledger = divide_up(8 * job.keys.type().size, program["DIGIT_BITS"]) + 1 + passes.tiles;
  const RawBuffer ledger = passes.workspace.take(job.place_type(), rows_of_ledger * passes.digits);
  queue.fill(Buffer<uint32_t>(ledger), 0);

  const size_t group = program["COUNT_GROUP"];
  const size_t groups = std::min(passes.tiles, program["COUNT_GROUPS"] * queue.device().info().compute_units);
  passes.run_on_keys("count_all_digits", Range{groups * group}.groups(group), ledger.whole());
  Event event;
  for (size_t pass = 0; pass < passes.count; ++pass) event = passes.move_keys(pass, ledger);
  return event;
}

Event sweep_or_count(const Queue& queue, const TunedProgram& program, const Job& job) {
  const auto is_patience = [](const auto& field) { return field.first == "PATIENCE"; };
  const bool sweeps =
      job.lines == 1 && std::any_of(program.fields().begin(), program.fields().end(), is_patience);
  return (sweeps ? sweep_once_for_each_digit : count_and_move_each_digit)(queue, program, job);
}

Event sort_in_groups(const Queue& queue, const TunedProgram& program, const Job& job) {
  const size_t tile = std::max(job.least_short_tile(), program.group() << program["HELD_BITS"]);
  const RawBuffer& from = job.source ? *job.source : job.keys;
  return queue.run(program.kernel("sort_lines"),
                   in_groups(program, divide_up(job.lines, tile >> job.line_bits())), from.whole(),
                   from.offset(), from.size(), job.n, job.line_bits(), job.flip, job.bits, job.keys.whole(),
                   job.keys.offset(), job.kept, job.source_values.whole(), job.source_values.offset(),
                   job.values.whole(), job.values.offset());
}

bool is_short(const Device& device, const Job& job) {
  const size_t longest = device.traits().target == Target::cpu ? 128 : 4096;
  const size_t tile_bytes = job.least_short_tile() / 16 * 17 * 2 * job.keys.type().size;
  return job.n <= longest && tile_bytes <= device.info().local_memory;
}

/// Then each compute unit has one group at most, which should be a large one.
template <size_t Shortest>
bool are_few(const Device& device, const Job& job) {
  return is_short(device, job) && job.n >= Shortest && job.n <= 2048 &&
         (job.lines << job.line_bits()) <= device.info().compute_units * job.least_short_tile();
}

/// Large tiles would leave some cores without one.
bool has_little_for_each_core(const Device& device, const Job& job) {
  constexpr size_t little = 4 << 20;
  return !is_short(device, job) &&
         job.keys.bytes() + job.values.bytes() <= little * device.info().compute_units;
}

using Table = KernelTable<Job>;

Table table_for(const char* name, const char* on_hopper, const char* on_any_gpu) {
  const Table::File onesweep{"sort_nvidia.cl", sweep_once_for_each_digit, groups_may_wait};
  const Table::File any_gpu{"sort_portable.cl", sweep_or_count};
  const Table::File cpu{"sort_cpu.cl", sort_on_cpu};
  const Table::File network{"sort_short.cl", sort_in_groups};
  const Table::Sizes one_line{
      [](const Device& device, const Job& job) { return job.lines == 1 && !is_short(device, job); }};
  const Table::Sizes short_lines{is_short, "sort-short"};
  const Table::Sizes short_and_narrow{
      [](const Device& device, const Job& job) { return is_short(device, job) && job.keys.type().size == 4; },
      "sort-short"};
  const Table::Sizes fills_a_tile{
      [](const Device& device, const Job& job) { return is_short(device, job) && job.n > 2048; },
      "sort-tile"};
  const Table::Sizes few{are_few<1>, "sort-few"}, few_long{are_few<least_tile + 1>, "sort-few-long"};
  const Table::Sizes not_short{[](const Device& device, const Job& job) { return !is_short(device, job); }};
  return {name,
          "clkit/algo/sort/",
          {{"hopper", onesweep, on_hopper, one_line},
           {"volta", onesweep,
            "GROUP=256 BYTES=96 DIGIT_BITS=8 WINDOW=4 COUNT_GROUP=512 COUNT_GROUPS=2 COUNT_KIB=32", one_line},
           {"cpu", cpu, "GROUP=1 BYTES=131072 DIGIT_BITS=8", {has_little_for_each_core}},
           {"cpu", cpu, "GROUP=1 BYTES=1048576 DIGIT_BITS=8", not_short},
           {"intel", any_gpu, "GROUP=256 BYTES=96 DIGIT_BITS=8", not_short},
           {"gpu", any_gpu, on_any_gpu, not_short},
           {"portable", any_gpu, "GROUP=128 BYTES=64 DIGIT_BITS=8", not_short},
           {"nvidia", network, "GROUP=512 HELD_BITS=2", few_long},
           {"nvidia", network, "GROUP=256 HELD_BITS=2", few},
           {"nvidia", network, "GROUP=256 HELD_BITS=4", fills_a_tile},
           {"cpu", network, "GROUP=1 HELD_BITS=4", short_lines},
           {"portable", network, "GROUP=128 HELD_BITS=4", short_and_narrow},
           {"portable", network, "GROUP=64 HELD_BITS=4", short_lines}}};
}

const Table keys_table = table_for(
    "sort", "GROUP=384 BYTES=128 DIGIT_BITS=8 WINDOW=4 COUNT_GROUP=768 COUNT_GROUPS=1 COUNT_KIB=128",
    "GROUP=256 BYTES=112 DIGIT_BITS=8 WINDOW=4 PATIENCE=1000 COUNT_GROUP=256 COUNT_GROUPS=4 COUNT_KIB=32");
const Table pairs_table = table_for(
    "sort-pairs", "GROUP=384 BYTES=224 DIGIT_BITS=8 WINDOW=4 COUNT_GROUP=768 COUNT_GROUPS=1 COUNT_KIB=128",
    "GROUP=256 BYTES=224 DIGIT_BITS=8 WINDOW=4 PATIENCE=1000 COUNT_GROUP=256 COUNT_GROUPS=4 COUNT_KIB=32");

Event run(const Queue& queue, const Job& job);

/// Two launches. Their work grows with the square of the length, and a radix sort's launches with the bits.
bool suits_merging(const Device& device, const Job& job) {
  constexpr size_t most_pairs = 40000000;  // of keys, for each compute unit, if all their bits count
  const Traits& traits = device.traits();
  return traits.target != Target::cpu && traits.target != Target::mali &&
         device.info().local_memory >= 32 << 10 && job.lines == 1 && !job.source && job.n > least_tile &&
         job.n < long_line &&
         job.n * job.n <= most_pairs * device.info().compute_units * job.bits / (8 * job.keys.type().size);
}

Event sort_runs_and_merge(const Queue& queue, const Job& job) {
  Workspace workspace(queue);
  Job runs = job;
  runs.lines = divide_up(job.n, least_tile), runs.n = runs.kept = least_tile;
  runs.source = std::exchange(runs.keys, workspace.take(job.keys.type(), job.n));
  runs.values = workspace.take(job.values.type(), job.values.size());
  run(queue, runs);

  static const TuningTable table{
      "sort-merge",
      "clkit/algo/sort/",
      {{"gpu", "sort_merge.cl", "GROUP=256 KEYS=32"}, {"portable", "sort_merge.cl", "GROUP=64 KEYS=16"}}};
  return with_fallback(queue, [&] {
    const TunedProgram& program = tuned_program(queue.device(), table,
                                                {{"KEY_BYTES", job.keys.type().size},
                                                 {"FLOATING", job.floating},
                                                 {"VALUE_BYTES", job.value_bytes()},
                                                 {"RUN", least_tile}});
    return queue.run(program.kernel("merge_runs"), in_groups(program, divide_up(job.n, program["KEYS"])),
                     runs.keys, runs.values, job.n, job.flip, job.bits, job.keys.whole(), job.keys.offset(),
                     job.values.whole(), job.values.offset());
  });
}

Event run(const Queue& queue, const Job& job) {
  if (suits_merging(queue.device(), job)) return sort_runs_and_merge(queue, job);
  if (job.lines > 1 && job.n >= long_line) {
    Event event;
    for (size_t line = 0; line < job.lines; ++line) {
      Job one = job;
      one.lines = 1;
      one.keys = job.keys.slice(line * job.n, job.n);
      if (!job.values.empty()) one.values = job.values.slice(line * job.n, job.n);
      event = run(queue, one);
    }
    return event;
  }
  return (job.values.empty() ? keys_table : pairs_table)
      .run(queue, job,
           {{"KEY_BYTES", job.keys.type().size},
            {"FLOATING", job.floating},
            {"VALUE_BYTES", job.value_bytes()},
            {"CLKIT_VALUE", job.place_type().name()},
            {"LEAST_TILE", is_short(queue.device(), job) ? job.least_short_tile() : 0}});
}

RawBuffer as_bits(const RawBuffer& buffer) { return buffer.as(bits_of(buffer.type().size)); }

Job job_for(const Lines& keys, const RawBuffer& values, const SortOptions& options) {
  const ElementType key = keys.data.type();
  const uint64_t sign = uint64_t{1} << (8 * key.size - 1);
  const uint64_t flip =
      (key.is_signed_integer() ? sign : 0) ^ (options.order == SortOrder::descending ? sign | (sign - 1) : 0);
  const unsigned bits = options.key_bits == 0 ? 8 * key.size : options.key_bits;
  return {keys.count(), keys.length, as_bits(keys.data), as_bits(values), flip, bits, key.is_floating()};
}

}  // namespace

Event sort_lines(const Queue& queue, const Lines& keys, const RawBuffer& values, const SortOptions& options) {
  return run(queue, job_for(keys, values, options));
}

Event sort_front(const Queue& queue, const Lines& keys, const RawBuffer& front, const RawBuffer& indices,
                 const SortOptions& options) {
  Job job = job_for(keys, indices, options);
  const size_t kept = indices.size() / job.lines;
  if (is_short(queue.device(), job)) {
    job.source = std::exchange(job.keys, as_bits(front));
    job.source_values = RawBuffer(queue.device(), job.values.type(), 0);
    job.kept = kept;
    return run(queue, job);
  }

  Workspace workspace(queue);
  const auto whole = [&](const RawBuffer& given) {
    return Lines{given.size() == keys.data.size() ? given : workspace.take(given.type(), keys.data.size()),
                 keys.length};
  };
  const Lines sorted = whole(front), numbers = whole(indices);
  queue.copy(Buffer<uint32_t>(keys.data), Buffer<uint32_t>(sorted.data));
  const Expression column = job.lines == 1 ? Expression("i", {}) : Expression("i % n", {{"n", job.n}});
  map(queue, column, numbers.data);
  Event event = sort_lines(queue, sorted, numbers.data, options);
  if (kept == job.n) return event;
  if (!front.empty()) copy(queue, sorted.matrix().sliced(1, 0, kept), front);
  return copy(queue, numbers.matrix().sliced(1, 0, kept), indices);
}

}  // namespace clkit::detail
