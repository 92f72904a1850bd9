// A few groups for each compute unit count in local memory, and add their counts to the result.

#include <clkit/algo/histogram/histogram.hpp>

#include <clkit/array/call_key.hpp>
#include <clkit/array/sequence.hpp>
#include <clkit/array/teams.hpp>

#include <algorithm>
#include <limits>

namespace clkit {
namespace detail {
namespace {

using FloatLimits = std::numeric_limits<float>;

constexpr size_t most_bins = size_t{1} << 24;  // a float holds every index up to here
constexpr size_t most_for_a_group = 1u << 31;  // its counters have 32 bits
constexpr size_t most_words_to_move = 16384;

/// The struct of the same name in histogram.h.
struct Bins {
  uint32_t count = 256;
  float low = 0, high = 0, per_unit = 0, doubt = 0;
};

/// Where each bin starts, and the last ends: computed in double, and rounded to float.
std::vector<float> edges_of(size_t bins, double low, double high) {
  const auto refuse = [&](const std::string& cause) {
    throw Error(concat("histogram: cannot make ", bins, " bins from ", low, " to ", high, ": ", cause),
                CL_INVALID_VALUE);
  };
  if (bins == 0 || bins > most_bins) refuse(concat("counts must have from 1 to ", most_bins, " elements"));
  if (!(low < high)) refuse("low must be less than high");
  if (std::max({-low, high, high - low}) > FloatLimits::max()) refuse("the range is too wide for floats");

  const double width = (high - low) / bins;
  std::vector<float> edges(bins + 1, high);
  for (size_t bin = bins; bin-- > 0;) {
    const volatile double from_low = bin * width;  // rounded on its own, on every host
    edges[bin] = from_low + low;
    if (edges[bin] >= edges[bin + 1] || width < FloatLimits::min()) refuse("they are too narrow for floats");
  }
  return edges;
}

struct Job {
  size_t lines, n;
  Sequence in;
  RawBuffer counts;
  Bins bins;
  Buffer<float> edges;
};

/// Then the groups count in memory that is kept at 0, and the last moves the counts. That saves a launch.
bool ends_at_once(const Device& device, const Job& job) {
  return device.traits().nvidia_sm > 0 && job.lines == 1 && job.counts.bytes() <= 4 * most_words_to_move;
}

Event count_in_groups(const Queue& queue, const TunedProgram& program, const Job& job) {
  const size_t enough =
      std::max(divide_up(program["GROUPS"] * queue.device().info().compute_units, job.lines),
               divide_up(job.n, most_for_a_group));
  const size_t groups = std::min(count_tiles(program, job.n, job.in.type().size), enough);
  const Buffer<uint32_t> words(job.counts);
  Workspace workspace(queue);
  const bool moves = ends_at_once(queue.device(), job);
  const auto zeros = moves ? workspace.keep_zeros("histogram", 1 + most_words_to_move) : Buffer<uint32_t>();
  if (!moves) queue.fill(words, 0);
  return job.in.run(queue, program.kernel("count"), in_groups(program, groups, job.lines), job.n, job.bins,
                    job.edges.whole(), words.whole(), words.offset(), job.counts.type().size / 4, zeros);
}

bool has_many_bins(const Device&, const Job& job) { return job.bins.count > 8192; }

/// Whether a group would count more values than it has bins to add to the result.
bool fills_many_bins(const Device& device, const Job& job) {
  return has_many_bins(device, job) && job.n * job.lines > device.info().compute_units * job.bins.count;
}

using Table = KernelTable<Job>;

const Table::File gpu{"histogram_gpu.cl", count_in_groups}, cpu{"histogram_cpu.cl", count_in_groups};
const Table table{"histogram",
                  "clkit/algo/histogram/",
                  {{"hopper",
                    gpu,
                    "GROUP=1024 BYTES=64 COUNTERS=57344 COPIES=4 GROUPS=1",
                    {fills_many_bins, "histogram-wide"}},
                   {"nvidia", gpu, "GROUP=1024 BYTES=64 COUNTERS=8192 COPIES=32 GROUPS=2"},
                   {"gpu", gpu, "GROUP=256 BYTES=64 COUNTERS=8192 COPIES=32 GROUPS=8"},
                   {"cpu", cpu, "GROUP=1 BYTES=65536 COUNTERS=131072 COPIES=4 GROUPS=1", {has_many_bins}},
                   {"cpu", cpu, "GROUP=1 BYTES=65536 COUNTERS=8192 COPIES=4 GROUPS=8"},
                   {"portable", gpu, "GROUP=256 BYTES=32 COUNTERS=4096 COPIES=8 GROUPS=8"}}};

Event count(const Queue& queue, const Expression& in, ElementType type, const RawView& counts,
            const Bins& bins, const Buffer<float>& edges) {
  Checks checks(queue.device(), "histogram");
  if (in.as_array()) checks.require_type("in", *in.as_array(), {type});
  checks.require_type("counts", counts, {element_type<uint32_t>, element_type<uint64_t>});
  const Shape in_shape = shape_of(checks, in);
  Shape shape(in_shape.begin(),
              counts.size() == bins.count || in_shape.empty() ? in_shape.begin() : in_shape.end() - 1);
  const size_t lines = element_count(shape), n = lines == 0 ? 0 : element_count(in_shape) / lines;
  if (counts.type().size == 4 && n != static_cast<uint32_t>(n))
    checks.refuse(concat("a uint32_t cannot count to ", n, ". Use counts of uint64_t."));
  shape.push_back(bins.count);
  const Expression inputs = checked(checks, in, in_shape);

  Staging staging(queue);
  const RawBuffer totals =
      staging.output(checks.writes("counts", counts, counts.size() == bins.count ? counts.shape() : shape));
  if (n == 0) return staging.finish(queue.fill(Buffer<uint32_t>(totals), 0));
  const Job job{lines, n, {queue.device(), staging, inputs, in_shape, type}, totals, bins, edges};
  return staging.finish(
      job.in.run_row(queue, table, job,
                     {{"FLOATING", type.is_floating()}, {"IS_ARRAY", in.as_array() && job.in.is_dense()}}));
}

Event count_bytes(const Queue& queue, const Expression& in, const RawView& counts) {
  return count(queue, in, element_type<uint8_t>, counts, {}, {});
}

Event count_floats(const Queue& queue, const Expression& in, const RawView& counts, double low, double high) {
  Bins bins;
  const size_t length = counts.rank() == 0 ? 1 : counts.shape().back();
  const auto send = [&](const Buffer<float>& fresh) {
    const auto edges = std::make_shared<std::vector<float>>(edges_of(length, low, high));
    queue.write_async(*edges, fresh).on_done([edges] {});  // keeps them alive until they are sent
  };
  const Buffer<float> edges = Workspace(queue).keep<float>(format("histogram %zu %a %a", length, low, high),
                                                           std::min(length, most_bins) + 1, send);

  bins.count = length;
  const double per_unit = bins.count / (high - low);
  bins.low = low;
  bins.high = high;
  bins.per_unit = per_unit;
  // In bins: the rounding of two edges, and of the kernel's three operations. Some devices take
  // subnormal numbers as 0.
  bins.doubt = (FloatLimits::epsilon() * std::max(-low, high) + 2 * FloatLimits::min()) * per_unit +
               2 * FloatLimits::epsilon() * bins.count;

  return count(queue, in, element_type<float>, counts, bins, edges);
}

}  // namespace
}  // namespace detail

Event histogram(const Queue& queue, const Expression& in, const RawView& counts) {
  return detail::repeatable(detail::count_bytes, queue, in, counts);
}

Event histogram(const Queue& queue, const Expression& in, const RawView& counts, double low, double high) {
  return detail::repeatable(detail::count_floats, queue, in, counts, low, high);
}

}  // namespace clkit
