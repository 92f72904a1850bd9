// Fits passes to the lanes of a CPU's vectors, and launches fft_cpu.cl.

#include <clkit/algo/fft/factors.hpp>
#include <clkit/algo/fft/pass.hpp>
#include <clkit/base/shape.hpp>
#include <clkit/runtime/workspace.hpp>

#include <algorithm>
#include <numeric>
#include <utility>

namespace clkit::detail {
namespace {

constexpr size_t radix_bits = 6, most_stages = 64 / radix_bits;  // as in fft_pass.h
// Shorter lines take long to find, and end before the processor has learnt to fetch them ahead.
constexpr size_t short_line = 256;
// Fewer arrays are not worth another launch for those that are left over from the stacks.
constexpr size_t many_arrays = 4096;

/// What a lane holds: a stack of arrays, which have transformed axes and then `inner` points that are not.
struct Line {
  std::vector<Shape> radices;  // of each axis, from the innermost
  size_t inner = 1, stacked = 1;

  size_t array_points() const {
    size_t points = inner;
    for (const Shape& axis : radices) points *= element_count(axis);
    return points;
  }
  Shape stages() const {
    Shape all;
    for (const Shape& axis : radices) all.insert(all.end(), axis.begin(), axis.end());
    return all;
  }
};

/// Where the stages leave each result: they reverse the digits of each axis' index. Each array has `results`.
/// If that is one more than its points, the last lies behind the stack.
std::vector<uint16_t> slots_of(const Line& line, size_t results) {
  std::vector<uint16_t> of_array(line.inner), all;
  std::iota(of_array.begin(), of_array.end(), 0);
  for (const Shape& axis : line.radices) {
    const size_t inner = of_array.size();
    for (const size_t radix : axis) {
      const std::vector<uint16_t> before = std::exchange(of_array, {});
      for (size_t i = 0; i < before.size() * radix; ++i)
        of_array.push_back(before[i / inner / radix * inner + i % inner] + i / inner % radix * before.size());
    }
  }
  const size_t points = of_array.size();
  for (size_t array = 0; array < line.stacked; ++array) {
    for (size_t r = 0; r < results; ++r)
      all.push_back(r < points ? array * points + of_array[r] : line.stacked * points + array);
  }
  return all;
}

Event launch(const Queue& queue, const TunedProgram& row, const FftAxis& axis, FftPass pass,
             const Line& line) {
  const Shape stages = line.stages();
  for (size_t stage = 0; stage < stages.size(); ++stage)
    pass.radices |= uint64_t{stages[stage]} << radix_bits * stage;
  // A convolution, or one pass of several, needs the slots of all its points.
  const bool is_whole = axis.filter.empty() && pass.length == axis.length;
  const size_t results = is_whole ? axis.points_at(axis.to) / line.stacked : line.array_points();
  const std::string key = concat("fft slots ", key_of(line.radices, line.inner), line.stacked, " ", results);
  const Buffer<uint16_t> slots = Workspace(queue).keep<uint16_t>(
      key, line.stacked * results,
      [&](const Buffer<uint16_t>& fresh) { queue.write(slots_of(line, results), fresh); });

  const size_t items =
      std::min(divide_up(pass.lines, row["WIDTH"]), 16 * queue.device().info().compute_units);
  return queue.run(row.kernel("fft_pass"), Range{items}.groups(1), axis.in.whole(), axis.out.whole(), pass,
                   twiddles(queue, axis, line.radices, line.inner), slots, line.stacked, axis.first_factors(),
                   axis.last_factors(), axis.filter.size(), static_cast<int>(axis.from.form),
                   static_cast<int>(axis.to.form), int{!axis.from.factors.empty()},
                   int{!axis.to.factors.empty()});
}

/// `axis` stands for all of the line's axes.
Event run_in_stacks(const Queue& queue, const TunedProgram& row, const FftAxis& axis, Line line) {
  const size_t arrays = axis.arrays(), wanted = std::min(short_line, row["LONGEST"] / 4);
  while (arrays >= many_arrays && axis.inner == 1 && line.stacked * axis.length < wanted) line.stacked *= 2;
  const size_t left_over = arrays % line.stacked;
  if (left_over > 0)
    run_in_stacks(queue, row, axis.part(arrays - left_over, left_over), {line.radices, line.inner});

  FftAxis stacks = axis.part(0, arrays - left_over);
  stacks.length *= line.stacked, stacks.from.points *= line.stacked, stacks.to.points *= line.stacked;
  return launch(queue, row, stacks, {stacks, stacks.length, 1}, line);
}

bool is_simple(const FftStep& step) {
  return step.pass.length == step.axis.length && step.axis.filter.empty() && step.axis.from.factors.empty() &&
         step.axis.to.factors.empty();
}

/// Lets `axis` and its line take in the step that follows, if that is along the next axis and a lane has
/// room.
bool take_in(const TunedProgram& row, FftAxis& axis, Line& line, const FftStep& step) {
  const FftAxis& next = step.axis;
  const Shape radices = radices_of(next.length, row["RADIX"]);
  if (!is_simple(step) || !axis.has_plain_ends() || !next.has_plain_ends() ||
      next.inner != axis.length * axis.inner ||
      axis.length * next.length > row[axis.inner == 1 ? "LONGEST" : "LONGEST_STRIDED"] ||
      line.stages().size() + radices.size() > most_stages)
    return false;
  axis.out = next.out, axis.length *= next.length, axis.divisor *= next.divisor;
  line.radices.push_back(radices);
  return true;
}

}  // namespace

Event run_in_lanes(const Queue& queue, const TunedProgram& row, const std::vector<FftStep>& steps) {
  Event done;
  for (auto next = steps.begin(); next != steps.end();) {
    const FftStep& step = *next++;
    FftAxis axis = step.axis;
    Line line{{radices_of(std::max<size_t>(step.pass.length, axis.filter.size()), row["RADIX"])}};
    if (!is_simple(step)) {
      done = launch(queue, row, axis, step.pass, line);
      continue;
    }
    // Few lines side by side would be gathered point by point.
    if (axis.has_plain_ends() && axis.inner < 2 * row["WIDTH"] && axis.arrays() >= row["WIDTH"] &&
        axis.length * axis.inner <= row["LONGEST"]) {
      line.inner = std::exchange(axis.inner, 1);
      axis.length *= line.inner;
    }
    while (next != steps.end() && take_in(row, axis, line, *next)) ++next;
    done = run_in_stacks(queue, row, axis, line);
  }
  return done;
}

}  // namespace clkit::detail
