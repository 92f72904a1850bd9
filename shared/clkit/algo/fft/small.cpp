// Small arrays of several axes, for which a launch or a trip through memory for each axis would take longer
// than the work.

#include <clkit/algo/fft/axis.hpp>
#include <clkit/algo/fft/factors.hpp>
#include <clkit/tuning/kernel_table.hpp>

#include <algorithm>

namespace clkit::detail {
namespace {

constexpr size_t largest_radix = 16, largest_prime = 31;    // of fft_butterfly.h
constexpr size_t most_points = 16384, usual_points = 2048;  // in a group
constexpr size_t driver_bytes = 1024;                       // of local memory, which it may add to a kernel's

// Time is counted in the instructions of one compute unit.
constexpr double time_of_launch = 1 << 19, time_of_turn = 0.7 * time_of_launch, time_of_byte = 4,
                 time_of_ends = 30;

/// What has no butterfly is one radix, and the last.
std::vector<size_t> small_radices(size_t length) {
  std::vector<size_t> radices = radices_of(length, largest_radix);
  radices.erase(radices.begin(), std::find_if(radices.begin(), radices.end(),
                                              [](size_t radix) { return radix <= largest_prime; }));
  if (element_count(radices) < length) radices.push_back(length / element_count(radices));
  return radices;
}

/// For each point.
double time_of_stages(const std::vector<size_t>& radices) {
  double time = 0;
  for (const size_t radix : radices) time += 16 + (radix > largest_prime ? 2 * radix : radix);
  return time;
}

size_t points_from(const Shape& shape, size_t axis) {
  return element_count({shape.begin() + axis, shape.end()});
}

/// Where those of `axes` start that save the most time in one launch.
size_t first_to_join(const Device& device, ElementType real, const Shape& shape,
                     const std::vector<size_t>& axes, bool has_reals) {
  const Traits& traits = device.traits();
  size_t best = axes.size(), lengths = 0;
  const std::vector<std::string>& keys = traits.tuning_keys;
  if (traits.target == Target::mali || std::count(keys.begin(), keys.end(), "gpu") == 0) return best;
  const size_t units = device.info().compute_units, size = element_count(shape);
  const size_t all_bytes = real.size * (has_reals ? 1 : 2) * size;
  // Where the passes would share a launch, joining only some of the axes would add one.
  const bool is_one_launch = passes_share_launches(device, all_bytes);
  const double traffic = time_of_byte * 2 * all_bytes / units,
               least = is_one_launch ? time_of_turn : time_of_launch;
  double apart = 0, for_each_point = time_of_ends, most_saved = 0;
  for (size_t first = axes.size(); first-- > 0;) {
    const size_t length = shape[axes[first]], points = points_from(shape, axes[first]);
    lengths += length;
    const size_t bytes = 2 * real.size * (points + points / 16 + 2 * lengths);
    if (points > most_points || bytes + driver_bytes > traits.static_local_memory) break;

    const std::vector<size_t> radices = small_radices(length);
    // The other kernels convolve a rough length, which they pad. And they give a dense line of a few
    // butterflies so few work-items that those touch only parts of sectors.
    const bool is_rough = radices.back() > largest_prime;
    const bool is_thin = !is_rough && points == length && length <= 5 * radices_of(length, 2)[0];
    const double padding = std::max(length < 64 ? 128.0 / length : 256.0 / length, 2.0);
    apart += is_rough ? std::max(1.5 * least, 0.9 * padding * traffic)
                      : std::max(least, traffic * (is_thin ? 4 : 1));
    for_each_point += time_of_stages(radices) / (has_reals && points > shape.back() ? 2 : 1);
    const double together = for_each_point * real.size / 4 * points * divide_up(size / points, units);
    const double saved = apart - std::max({together, traffic, time_of_launch});
    if (saved > most_saved && (first == 0 || !is_one_launch)) most_saved = saved, best = first;
  }
  return best;
}

/// Its job is the points of a group.
using Table = KernelTable<size_t, std::nullptr_t>;

}  // namespace

SmallFft::SmallFft(const Device& device, ElementType real, const Shape& shape, std::vector<size_t> axes,
                   Form form)
    : real_(real), form_(form), others_(axes), last_length_(shape.back()) {
  axes.erase(std::remove_if(axes.begin(), axes.end(), [&](size_t axis) { return shape[axis] == 1; }),
             axes.end());
  std::sort(axes.begin(), axes.end());
  const size_t first = first_to_join(device, real, shape, axes, form != complex);
  if (first == axes.size()) return;
  others_.assign(axes.begin(), axes.begin() + first);
  axes.erase(axes.begin(), axes.begin() + first);

  points_ = points_from(shape, axes[0]);
  arrays_ = element_count(shape) / points_;
  // A large radix has few butterflies to share out.
  const size_t radix = small_radices(shape[axes.back()])[0];
  const size_t wanted = radix > largest_radix && radix <= largest_prime ? 2 * usual_points : usual_points;
  const size_t room = std::min<size_t>(wanted, device.traits().static_local_memory / 8 / real.size);
  // Every compute unit needs groups. A power of two keeps the compilations few.
  size_t fair_share = 1;
  while (4 * fair_share * device.info().compute_units <= arrays_) fair_share *= 2;
  arrays_each_ = std::clamp<size_t>(room / points_, 1, fair_share);

  // The axis of the reals lies next to them, since the others take only half of it.
  if (form == from_reals) std::reverse(axes.begin(), axes.end());
  for (const size_t axis : axes) {
    const size_t inner = points_from(shape, axis + 1);
    size_t stride = shape[axis] * inner, weight = inner;
    for (const size_t radix : small_radices(shape[axis])) {
      stride /= radix;
      stages_ += concat("STAGE(", join(Shape{radix, stride, weight, inner, roots_}, ","), ")");
      if (stride > inner || radix > largest_prime) roots_ += radix * stride / inner;
      weight *= radix;
    }
    divisor_ *= shape[axis];
  }
}

Event SmallFft::run(const Queue& queue, const RawBuffer& in, const RawBuffer& out,
                    FftDirection direction) const {
  const Table::File file{"fft_small.cl", nullptr};
  const Table::Sizes large{[](const Device&, const size_t& points) { return points > 2 * usual_points; }};
  static const Table table{"fft-small",
                           "clkit/algo/fft/",
                           {{"nvidia", file, "GROUP=512", large}, {"portable", file, "GROUP=256"}}};
  return with_fallback(queue, [&] {
    const TunedProgram& program = table
                                      .choose(queue.device(), arrays_each_ * points_,
                                              {{"T", real_.name()},
                                               {"FORM", static_cast<int>(form_)},
                                               {"POINTS", points_},
                                               {"LAST_LENGTH", last_length_},
                                               {"ARRAYS", arrays_each_},
                                               {"ROOTS", roots_},
                                               {"STAGES", stages_}})
                                      .program;
    const RawBuffer from = in.as(real_), to = out.as(real_);
    return queue.run(program.kernel("transform_small"), in_groups(program, divide_up(arrays_, arrays_each_)),
                     from.whole(), from.offset(), to.whole(), to.offset(), arrays_,
                     direction != FftDirection::forward, direction == FftDirection::inverse ? divisor_ : 1);
  });
}

}  // namespace clkit::detail
