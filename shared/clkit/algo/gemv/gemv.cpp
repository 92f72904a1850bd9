#include <clkit/algo/gemv/gemv.hpp>

#include <clkit/algo/reduce/reduce.hpp>
#include <clkit/array/call_key.hpp>
#include <clkit/array/matrices.hpp>
#include <clkit/array/staging.hpp>
#include <clkit/runtime/memory/allocation.hpp>
#include <clkit/tuning/kernel_table.hpp>

#include <algorithm>

namespace clkit {
namespace detail {
namespace {

// Slices are a multiple of this long, which keeps vectors aligned and the scratch small.
constexpr size_t slice_step = 64, longest_slice = 1 << 30;
// A group serves one matrix of a batch, and with fewer elements than these would be mostly idle.
constexpr size_t least_batched_elements = 4096;
constexpr size_t cached_bytes = 24 << 20, most_bytes_to_narrow = 512 << 20, most_loads_unsliced = 96,
                 few_rows = 64, least_to_spread = 128;
// One launch also joins the slices of a small matrix, if that leaves few sums for each work-item.
constexpr size_t most_bytes_to_join = 48 << 20, most_sums_to_join = 128;

/// As in gemv.h.
struct alignas(8) Problem {
  uint64_t a_offset, lda, a_stride, x_offset, x_stride, y_offset, outputs, terms;
  uint32_t block, slice_length;
};

/// x and y are dense.
struct Job {
  size_t batch, outputs, terms;
  Storage storage;
  RawBuffer a, x, y;
  size_t x_stride;
  double alpha, beta;

  size_t bytes() const { return batch * outputs * terms * a.type().size; }
};

/// A group makes `block` outputs, and adds up at least `least_terms` for each.
struct Tile {
  size_t block, least_terms;
  bool has_few_rows = false;
};

bool is_aligned(const Job& job, size_t lanes) {
  return !job.a.allocation().misaligned && !job.x.allocation().misaligned &&
         rows_are_aligned(job.a, job.storage.leading | job.storage.stride, lanes) &&
         (job.storage.transposed ? job.outputs % lanes == 0 : rows_are_aligned(job.x, job.terms, lanes));
}

/// Wide blocks of columns waste less of the sectors at their edges, and load each x fewer times.
/// Doubles gain nothing.
bool suits_spreading(const Job& job) {
  return job.a.type().size == 4 && job.storage.transposed && job.terms > few_rows &&
         job.outputs >= least_to_spread && job.bytes() > cached_bytes;
}

Tile on_cpu(const TunedProgram& program, const Job& job, size_t /*lanes*/) {
  const size_t least_elements = 1 << 16;
  const size_t block = job.storage.transposed
                           ? std::min(job.outputs, program["COLUMNS"])
                           : round_up(divide_up(least_elements, job.terms), program["ROWS"]);
  return {block, divide_up(least_elements, block)};
}

size_t items_for(size_t loads, size_t most) {
  size_t items = 1;
  while (items < loads && items < most) items *= 2;
  return items;
}

size_t groups_wanted(const TunedProgram& program, const Job& job) {
  return program["GROUPS_PER_UNIT"] * job.a.device().info().compute_units;
}

/// Makes blocks narrow, down to `least` work-items, if they are then so many that no sum is cut into slices.
size_t narrowed(const TunedProgram& program, const Job& job, size_t lanes, size_t items, size_t least) {
  const auto is_sliced = [&](size_t width) {
    return 2 * job.batch * divide_up(job.outputs, width * lanes) <= groups_wanted(program, job);
  };
  while (items > least && is_sliced(items) && !is_sliced(least)) items /= 2;
  return items;
}

Tile of_columns(const TunedProgram& program, const Job& job, size_t lanes) {
  const size_t group = program.group(), loads = program["LOADS"], wide_block = group * loads * lanes;
  if (job.terms <= few_rows && job.outputs >= wide_block && job.batch * job.outputs >= 256 * wide_block)
    return {wide_block, job.terms, true};
  size_t items = items_for(job.outputs / lanes, std::min(program["COLUMN_ITEMS"], group));
  // With few terms, a deep group would be mostly idle.
  const size_t deepest = items_for(divide_up(job.terms, 4 * loads), group);
  const bool is_large = job.batch * job.outputs >= 1 << 16;
  if (is_large && items < group / deepest)
    return {items_for(job.outputs / lanes, group / deepest) * lanes, job.terms};

  // Narrow blocks can save the launch that adds up slices. The further the matrix is from fitting the cache,
  // the more sectors they must span.
  const size_t in_a_sector = std::min(items, divide_up(32, lanes * job.a.type().size));
  if (job.bytes() <= cached_bytes && job.terms <= most_loads_unsliced * group / in_a_sector) {
    while (items > in_a_sector && job.terms > 2 * loads * group / items) items /= 2;
    return {items * lanes, job.terms};
  }
  const size_t sectors = job.bytes() <= 2 * cached_bytes ? 2 : 4;
  if (job.bytes() <= most_bytes_to_narrow)
    items = narrowed(program, job, lanes, items, std::max<size_t>(8, sectors * in_a_sector));
  return {items * lanes, 4 * loads * group / items};
}

Tile on_gpu(const TunedProgram& program, const Job& job, size_t lanes) {
  if (job.storage.transposed) return of_columns(program, job, lanes);
  const size_t group = program.group(), loads = program["LOADS"];
  // Among many rows, a team takes up to three rounds of loads. Each hides the wait for the one before, and
  // together they outweigh the team's sum.
  const size_t in_a_round = lanes == 1 ? 16 / job.a.type().size * loads : loads;
  const size_t rounds = divide_up(job.terms / lanes, in_a_round);
  size_t team = items_for(rounds, group);
  while (team > 16 && 2 * rounds <= 3 * team && job.batch * job.outputs * team >= 1 << 18) team /= 2;
  return {group / team, 4 * loads * team * lanes};
}

using Table = KernelTable<Job, decltype(&on_gpu)>;

// Sums are cut into slices until there are GROUPS_PER_UNIT groups for each compute unit.
const Table::File gpu{"gemv_groups.cl", on_gpu};
const Table table{"gemv",
                  "clkit/algo/gemv/",
                  {{"nvidia", gpu, "GROUP=256 LOADS=4 COLUMN_ITEMS=32 GROUPS_PER_UNIT=4"},
                   {"cpu", {"gemv_cpu.cl", on_cpu}, "ROWS=8 COLUMNS=4096 GROUPS_PER_UNIT=8"},
                   {"mali", gpu, "GROUP=64 LOADS=2 COLUMN_ITEMS=64 GROUPS_PER_UNIT=16"},
                   {"portable", gpu, "GROUP=128 LOADS=4 COLUMN_ITEMS=32 GROUPS_PER_UNIT=16"}}};

RawBuffer ones(const Queue& queue, ElementType type, size_t count) {
  const auto filled = [&](auto one) -> RawBuffer {
    using T = decltype(one);
    return Workspace(queue).keep<T>("gemv ones " + type.name(), count,
                                    [&](const Buffer<T>& buffer) { queue.fill(buffer, one); });
  };
  return type == element_type<double> ? filled(1.0) : filled(1.0f);
}

Event multiply(const Queue& queue, const Job& job, bool may_slice) {
  const Device& device = queue.device();
  const ElementType type = job.a.type();
  const size_t widest = device.traits().vector_bytes / type.size;
  const bool loads_vectors = device.traits().target == Target::cpu || is_aligned(job, widest);
  const bool spreads = !loads_vectors && suits_spreading(job);
  const size_t lanes = loads_vectors || spreads ? widest : 1;
  const Table::Choice choice =
      table.choose(device, job, {{"T", type.name()}, {"CLKIT_LANES", lanes}, {"SPREAD", spreads}});
  const TunedProgram& program = choice.program;
  const Tile tile = choice.launcher(program, job, lanes);

  const size_t blocks = divide_up(job.outputs, tile.block) * job.batch;
  // Rows that come from memory in scalars need more groups to keep it busy.
  const size_t crowding = lanes == 1 && !job.storage.transposed && job.bytes() > cached_bytes ? 2 : 1;
  const size_t wanted = may_slice ? crowding * groups_wanted(program, job) / blocks : 1;
  const size_t even_length = divide_up(job.terms, std::max<size_t>(wanted, 1));
  const uint32_t length = round_up(std::clamp(even_length, tile.least_terms, longest_slice), slice_step);
  const size_t slices = divide_up(job.terms, length);

  const auto run = [&](const char* kernel, const RawBuffer& y, double alpha, double beta,
                       const auto&... more) {
    const Problem problem{job.a.offset(), job.storage.leading, job.storage.stride,
                          job.x.offset(), job.x_stride,        y.offset(),
                          job.outputs,    job.terms,           static_cast<uint32_t>(tile.block),
                          length};
    return queue.run(program.kernel(kernel), in_groups(program, blocks / job.batch, slices, job.batch),
                     problem, alpha, beta, job.a.whole(), job.x.whole(), y.whole(), more...);
  };
  const char* kernel = tile.has_few_rows ? "add_few_rows" : job.storage.transposed ? "add_rows" : "dot_rows";
  if (slices == 1) return run(kernel, job.y, job.alpha, job.beta);

  Workspace workspace(queue);
  const RawBuffer sums = workspace.take(type, job.batch * slices * job.outputs);
  if (device.traits().nvidia_sm > 0 && job.bytes() <= most_bytes_to_join &&
      slices * tile.block <= most_sums_to_join * program.group()) {
    return run("multiply_and_join", job.y, job.alpha, job.beta, job.storage.transposed, sums,
               workspace.keep_zeros("gemv arrivals", round_up(blocks, 1024)));
  }

  // Each slice gives a row of sums. Adding those up is a smaller product, with a vector of ones, which scales
  // them in the same launch.
  run(kernel, sums, 1, 0);
  const Storage rows{true, true, job.outputs, slices * job.outputs};
  return multiply(
      queue,
      {job.batch, job.outputs, slices, rows, sums, ones(queue, type, slices), job.y, 0, job.alpha, job.beta},
      false);
}

/// Takes nothing about the layout from `options`.
Event check_and_multiply(Checks checks, const Queue& queue, const Shape& batch, RawView a, RawView x,
                         RawView y, const GemvOptions& options) {
  const size_t count = element_count(batch), m = a.shape().end()[-2], n = a.shape().back();
  a = checks.reads("a", a, batch_shape(batch, {m, n}), batch.size());
  x = checks.reads("x", x, batch_shape(batch, {n}), batch.size());
  y = checks.writes("y", y, batch_shape(batch, {m}));
  if (y.size() == 0) return {};
  checks.require_arithmetic(a.type());
  if (n == 0 || options.alpha == 0) return scale(queue, options.beta, y);

  const Shape joined{count, m, n};
  const bool suits_kernels = a.layout.can_reshape(joined) && (count == 1 || m * n >= least_batched_elements);
  const Storage storage = suits_kernels ? storage_of(a.reshaped(joined)) : Storage{};
  if (!storage.is_regular) {
    const RawView rows = x.reshaped(batch_shape(batch, {1, n}));
    return multiply_by_reducing(queue, a, rows, y, options.alpha, options.beta);
  }

  Staging staging(queue);
  const RawBuffer in = staging.input(x), out = staging.input_and_output(y);
  const Job job{count, m, n, storage, a.buffer, in, out, n, options.alpha, options.beta};
  return staging.finish(with_fallback(queue, [&] { return multiply(queue, job, true); }));
}

Event multiply_buffers(const Queue& queue, size_t m, size_t n, const RawBuffer& a, const RawBuffer& x,
                       const RawBuffer& y, const GemvOptions& options) {
  const Checks checks(queue.device(), "gemv");
  const RawView matrices = matrices_in(checks, "a", a, {1, m, n}, options.transpose_a, options.lda);
  return check_and_multiply(checks, queue, {}, matrices.at(0, 0), x, y, options);
}

Event multiply_views(const Queue& queue, const RawView& a, const RawView& x, const RawView& y,
                     const GemvOptions& options) {
  const Checks checks(queue.device(), "gemv");
  if (options.lda != 0) checks.refuse("a View has its own steps, so leave lda unset");
  checks.require_type("a", a, {element_type<float>, element_type<double>});
  checks.require_type("x", x, {a.type()});
  checks.require_type("y", y, {a.type()});
  const Shape batch = checks.common_shape({{"a's batch", checks.batch_of("a", a, 2)},
                                           {"x's", checks.batch_of("x", x, 1)},
                                           {"y's", checks.batch_of("y", y, 1)}});
  return check_and_multiply(checks, queue, batch, options.transpose_a ? a.transposed() : a, x, y, options);
}

}  // namespace

Event multiply_by_reducing(const Queue& queue, const RawView& a, const RawView& b, const RawView& out,
                           double alpha, double beta) {
  const Expression terms("a * b", {{"a", a}, {"b", b}});
  if (alpha == 1 && beta == 0) return reduce(queue, terms, Axes{-1}, out);
  Workspace workspace(queue);
  const RawView sums(workspace.take(out.type().size == 2 ? element_type<float> : out.type(), out.size()),
                     Layout(out.shape()));
  reduce(queue, terms, Axes{-1}, sums);
  return scale_and_add(queue, alpha, sums, beta, out);
}

void add_to(CallKey& key, const GemvOptions& options) {
  const auto& [alpha, beta, transpose_a, lda] = options;
  key.add(alpha, beta, transpose_a, lda);
}

Event gemv(const Queue& queue, size_t m, size_t n, const RawBuffer& a, const RawBuffer& x, const RawBuffer& y,
           const GemvOptions& options) {
  return repeatable(multiply_buffers, queue, m, n, a, x, y, options);
}

}  // namespace detail

Event gemv(const Queue& queue, const RawView& a, const RawView& x, const RawView& y,
           const GemvOptions& options) {
  return detail::repeatable(detail::multiply_views, queue, a, x, y, options);
}

}  // namespace clkit
