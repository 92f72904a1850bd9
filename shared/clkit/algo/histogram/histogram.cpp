// A few groups for each compute unit count in local memory, and add their counts to the result.

#include <clkit/algo/histogram/histogram.hpp>

#include <clkit/algo/reduce/pieces.hpp>

#include <algorithm>
#include <limits>

namespace clkit::detail {
namespace {

const TuningTable table{
    "histogram",
    "clkit/algo/histogram/",
    {{"nvidia", "histogram_gpu.cl", "GROUP=1024 BYTES=64 COUNTERS=8192 COPIES=32 GROUPS=2"},
     {"cpu", "histogram_cpu.cl", "GROUP=1 BYTES=65536 COUNTERS=8192 COPIES=4 GROUPS=8"},
     {"portable", "histogram_gpu.cl", "GROUP=256 BYTES=32 COUNTERS=4096 COPIES=8 GROUPS=8"}}};

using FloatLimits = std::numeric_limits<float>;

constexpr size_t most_bins = size_t{1} << 24;  // a float holds every index up to here
constexpr size_t most_for_a_group = 1u << 31;  // its counters have 32 bits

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

template <class Edges>
Event count(const Queue& queue, const RawBuffer& in, const RawBuffer& counts, const Bins& bins,
            const Edges& edges) {
  require_apart("histogram", "in and counts", in, counts);
  if (counts.type().size == 4 && in.size() != static_cast<uint32_t>(in.size())) {
    throw Error(concat("histogram: a uint32_t cannot count to ", in.size(), ". Use counts of uint64_t."),
                CL_INVALID_VALUE);
  }
  const Buffer<uint32_t> words(counts);
  Event cleared = queue.fill(words, 0);
  if (in.empty()) return cleared;

  const TunedProgram& program = tuned_program(queue.device(), table, {{"FLOATING", in.type().is_floating()}});
  const size_t enough = std::max(program["GROUPS"] * queue.device().info().compute_units,
                                 divide_up(in.size(), most_for_a_group));
  const size_t groups = std::min(Pieces(program, in.size(), in.type().size).count, enough);
  return queue.run(program.kernel("count"), Range{groups * program["GROUP"]}.groups(program["GROUP"]),
                   in.whole(), in.offset(), in.size(), bins, edges, words.whole(), words.offset(),
                   counts.type().size / 4);
}

}  // namespace

Event histogram(const Queue& queue, const Buffer<uint8_t>& in, const RawBuffer& counts) {
  const Bins bins;
  require_size("histogram", "counts", counts, bins.count);
  return count(queue, in, counts, bins, nullptr);
}

Event histogram(const Queue& queue, const Buffer<float>& in, const RawBuffer& counts, double low,
                double high) {
  const auto edges = std::make_shared<std::vector<float>>(edges_of(counts.size(), low, high));
  const double per_unit = counts.size() / (high - low);
  Bins bins;
  bins.count = counts.size();
  bins.low = edges->front();
  bins.high = edges->back();
  bins.per_unit = per_unit;
  // In bins: the rounding of two edges, and of the kernel's three operations. Some devices take
  // subnormal numbers as 0.
  bins.doubt = (FloatLimits::epsilon() * std::max(-low, high) + 2 * FloatLimits::min()) * per_unit +
               2 * FloatLimits::epsilon() * bins.count;

  Workspace workspace(queue);
  const Buffer<float> device_edges = workspace.take<float>(edges->size());
  queue.write_async(*edges, device_edges).on_done([edges] {});  // keeps them alive until they are sent
  return count(queue, in, counts, bins, device_edges.whole());
}

}  // namespace clkit::detail
