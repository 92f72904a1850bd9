#pragma once

#include <clkit/algo/fft/axis.hpp>
#include <clkit/tuning/tuning.hpp>

namespace clkit::detail {

/// As in fft_pass.h, which describes it.
struct alignas(8) Pass {
  uint64_t in_offset, out_offset, radices, divisor;
  uint32_t length, lines, in_stride, out_stride, inner, span, inverse;
};

/// The pass that joins transforms of `span` points, `length` at a time.
Pass pass_of(const FftAxis& axis, size_t length, size_t span, const RawBuffer& in, const RawBuffer& out);

/// The filter of Bluestein's algorithm, and its transform divided by its length.
struct ChirpFilter {
  RawBuffer taps, spectrum;
};

/// Runs passes with the kernel that suits a device and a type of data.
class PassRunner {
 public:
  PassRunner(Queue queue, const RawBuffer& data);

  /// The lengths of the passes that make up a smooth length.
  std::vector<size_t> lengths_for(const FftAxis& axis) const;
  Event run(const Pass& pass, const RawBuffer& in, const RawBuffer& out) const;

  /// Where a padded line fits on the chip, all of Bluestein's algorithm is one pass.
  bool can_chirp(size_t padded, size_t inner) const;
  Event chirp(const Pass& pass, const ChirpFilter& filter, const RawBuffer& in, const RawBuffer& out) const;

 private:
  struct Layout;

  size_t longest(size_t inner) const { return row_[inner == 1 ? "LONGEST" : "LONGEST_STRIDED"]; }
  const TunedProgram& program_for(const Layout& layout) const;
  Layout local_layout(const Pass& pass, size_t length) const;
  RawBuffer stage_twiddles(const Layout& layout) const;
  template <class... More>
  Event run_groups(const Layout& layout, const Pass& pass, const RawBuffer& in, const RawBuffer& out,
                   const More&... more) const;

  Queue queue_;
  bool doubles_;
  const TunedProgram& row_;  // compiled for the shortest pass, which shows the row's file and fields
};

}  // namespace clkit::detail
