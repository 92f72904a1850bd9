// What passes.cpp, which divides transforms into passes, shares with the launchers of their kernels.
#pragma once

#include <clkit/algo/fft/axis.hpp>
#include <clkit/tuning/tuning.hpp>

namespace clkit::detail {

/// As in fft_pass.h, which describes it.
struct alignas(8) FftPass {
  /// The pass that joins transforms of `joined` points, `points` at a time.
  FftPass(const FftAxis& axis, size_t points, size_t joined)
      : in_offset(axis.in.offset()),
        out_offset(axis.out.offset()),
        divisor(joined * points == axis.length ? axis.divisor : 1),
        length(points),
        lines(axis.arrays() * axis.inner * (axis.length / points)),
        in_stride(axis.length / points * axis.inner),
        out_stride(joined * axis.inner),
        inner(axis.inner),
        span(joined),
        inverse(axis.inverse),
        in_points(axis.points_at(axis.from)),
        out_points(axis.points_at(axis.to)) {}

  uint64_t in_offset, out_offset, radices = 0, divisor;
  uint32_t length, lines, in_stride, out_stride, inner, span, inverse, in_points, out_points;
};

/// A pass, and its axis with the buffers, ends and filters of that pass alone.
struct FftStep {
  FftAxis axis;
  FftPass pass;
};

/// For stages with these radices, along axes from the innermost outwards, behind which lie `inner` points.
/// Element r * span + k - 1 is exp(-2 pi i r k / (span * radix)), with k rounded down to a step along the
/// axis.
RawBuffer twiddles(const Queue& queue, const FftAxis& axis, const std::vector<Shape>& radices,
                   size_t inner = 1);

/// Names those stages in the key of a table that the queue keeps.
std::string key_of(const std::vector<Shape>& radices, size_t inner);

/// The file of `row` with other macros. If the driver refuses that, the call must fall back from the row
/// itself.
const TunedProgram& compile_like(const Queue& queue, const TunedProgram& row, const FftAxis& axis,
                                 const Defines& defines);

/// These launch fft_local.cl and fft_cpu.cl, for several steps at once where that is best. Each step reads
/// what the one before wrote.
Event run_in_groups(const Queue& queue, const TunedProgram& row, const std::vector<FftStep>& steps);
Event run_in_lanes(const Queue& queue, const TunedProgram& row, const std::vector<FftStep>& steps);

/// The macros of fft_local.cl's shortest pass, which serve to learn a row's fields.
Defines shortest_pass();

}  // namespace clkit::detail
