// Small arrays of several axes, for which a launch for each axis would take longer than the work.

#include <clkit/algo/fft/axis.hpp>
#include <clkit/algo/fft/factors.hpp>
#include <clkit/tuning/kernel_table.hpp>

#include <algorithm>

namespace clkit::detail {
namespace {

constexpr size_t most_stages = 12, most_points = 4096;

/// As in fft_small.cl.
struct Stage {
  uint16_t length, inner, span, radix;
};
struct alignas(8) Plan {
  uint64_t in_offset, out_offset;
  uint32_t points, width, form, inverse, divisor, stage_count;
  Stage stages[most_stages];
};

/// About the instructions that the kernel spends on each point of floats.
size_t cost_of(const Plan& plan) {
  size_t cost = 0;
  for (size_t i = 0; i < plan.stage_count; ++i) cost += 100 + 12 * plan.stages[i].radix;
  return cost;
}

}  // namespace

std::optional<Event> transform_small(const Queue& queue, const SmallFft& job) {
  const Device& device = queue.device();
  const Target target = device.traits().target;
  std::vector<size_t> axes = job.axes;
  axes.erase(std::remove_if(axes.begin(), axes.end(), [&](size_t axis) { return job.shape[axis] == 1; }),
             axes.end());
  if (axes.size() < 2 || target == Target::cpu || target == Target::mali) return std::nullopt;
  const auto points_from = [&](size_t axis) {
    return element_count({job.shape.begin() + axis, job.shape.end()});
  };
  const size_t points = points_from(*std::min_element(axes.begin(), axes.end())),
               arrays = points_from(0) / points;
  if (points > most_points) return std::nullopt;

  Plan plan{job.in.offset(),
            job.out.offset(),
            static_cast<uint32_t>(points),
            static_cast<uint32_t>(job.shape.back()),
            job.form,
            job.direction != FftDirection::forward,
            1,
            0,
            {}};
  size_t longest = 0;
  for (const size_t axis : axes) {
    const uint16_t length = job.shape[axis], inner = points_from(axis + 1);
    uint16_t span = 1;
    std::vector<size_t> radices = radices_of(length, 8);
    if (element_count(radices) < length) radices.push_back(length / element_count(radices));  // a large prime
    for (const uint16_t radix : radices) {
      plan.stages[plan.stage_count++] = {length, inner, span, radix};
      span *= radix;
    }
    if (job.direction == FftDirection::inverse) plan.divisor *= length;
    longest = std::max<size_t>(longest, length);
  }
  const ElementType real =
      job.in.type().scalar == Scalar::float64 ? element_type<double> : element_type<float>;
  // What one compute unit does in the time of a launch.
  constexpr size_t instructions_in_a_launch = 1 << 19;
  if (cost_of(plan) * real.size / 4 * points * divide_up(arrays, device.info().compute_units) >
      axes.size() * instructions_in_a_launch)
    return std::nullopt;

  static const TuningTable table{"fft-small",
                                 "clkit/algo/fft/",
                                 {{"nvidia", "fft_small.cl", "GROUP=512 BYTES=32768 ROOTS=512"},
                                  {"portable", "fft_small.cl", "GROUP=256 BYTES=16384 ROOTS=256"}}};
  return with_fallback(queue, [&]() -> std::optional<Event> {
    const TunedProgram& tuned = tuned_program(device, table, {{"T", real.name()}});
    if (2 * real.size * points > tuned["BYTES"] || longest > tuned["ROOTS"]) return std::nullopt;
    return queue.run(tuned.kernel("transform_small"), in_groups(tuned, arrays), job.in.whole().as(real),
                     job.out.whole().as(real), plan);
  });
}

}  // namespace clkit::detail
