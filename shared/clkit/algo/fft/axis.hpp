#pragma once

#include <clkit/algo/fft/fft.hpp>

#include <optional>

namespace clkit::detail {

/// How the input or the output of a transform is stored. As in fft_pass.h.
struct FftEnd {
  enum Form {
    plain,
    cut_short,      // the other points are 0, or are not wanted
    reals,          // likewise
    half_spectrum,  // an input of odd length, whose other half is the conjugate of this one
    tangled,        // the half spectrum of the reals that the other end holds in pairs
  };

  Form form = plain;
  size_t points = 0;  // along the axis, unless it is plain
  /// The input is multiplied by the conjugates of these. The output is multiplied by them, and conjugated.
  RawBuffer factors = Buffer<float2>();
};

/// A transform along the middle axis of arrays of `length` x `inner` elements, which fill the buffers.
struct FftAxis {
  RawBuffer in, out;  // which may be the same
  size_t length, inner;
  bool inverse = false;
  size_t divisor = 1;  // of the results
  FftEnd from{}, to{};
  // For Bluestein's algorithm: its filter, and that one's transform divided by its length.
  RawBuffer filter = in.slice(0, 0), filter_spectrum = filter;

  size_t points_at(const FftEnd& end) const { return end.form == FftEnd::plain ? length : end.points; }
  size_t results() const { return to.form == FftEnd::cut_short ? to.points : length; }
  size_t arrays() const { return in.size() / points_at(from) / inner; }
  size_t points() const { return arrays() * length * inner; }
  size_t complex_bytes() const { return points() * complex_type().size; }
  /// The same transform of only some of the arrays.
  FftAxis part(size_t first, size_t count) const {
    FftAxis some = *this;
    const size_t in_each = points_at(from) * inner, out_each = points_at(to) * inner;
    some.in = in.slice(first * in_each, count * in_each),
    some.out = out.slice(first * out_each, count * out_each);
    return some;
  }
  const RawBuffer& first_factors() const { return from.factors.empty() ? filter : from.factors; }
  const RawBuffer& last_factors() const { return to.factors.empty() ? filter_spectrum : to.factors; }
  bool has_plain_ends() const { return !from.form && !to.form && from.factors.empty() && to.factors.empty(); }
  bool has_doubles() const { return in.type().scalar == Scalar::float64; }
  const char* real_type() const { return has_doubles() ? "double" : "float"; }
  ElementType complex_type() const { return has_doubles() ? element_type<double2> : element_type<float2>; }
};

/// For a length of 2 or more. If an end is not plain, the device's kernel may be unable to take it: then this
/// and the next two write no results, and return nothing.
std::optional<Event> transform_axis(const Queue& queue, const FftAxis& axis);

/// Each on the results of the one before, if the device's kernel gains by having them all.
std::optional<Event> transform_together(const Queue& queue, const std::vector<FftAxis>& axes);

/// For a length with a prime factor too large for the chip, as a convolution of a smooth one.
std::optional<Event> transform_by_chirp(const Queue& queue, FftAxis axis);

/// Its FftAxis::filter and filter_spectrum, which the queue keeps.
std::pair<RawBuffer, RawBuffer> chirp_filters(const Queue& queue, const FftAxis& axis);

/// The length of that convolution.
size_t padded_length(const Queue& queue, const FftAxis& axis);

/// Whether passes over an array of this size take so little time that they had better be one launch.
bool passes_share_launches(const Device& device, size_t bytes);

/// The transforms of a dense array along those of `axes` that have several points, from the last one back.
/// Only the first is out of place.
std::vector<FftAxis> along_axes(RawBuffer in, const RawBuffer& out, const Shape& shape,
                                const std::vector<size_t>& axes, FftDirection direction);

/// The innermost axes of a transform of a dense array, as many as are best done together in one launch. With
/// reals, `shape` is theirs, and its last axis is halved.
class SmallFft {
 public:
  enum Form { complex, from_reals, to_reals };

  SmallFft(const Device& device, ElementType real, const Shape& shape, std::vector<size_t> axes, Form form);

  /// Whether it takes no axis.
  bool empty() const { return stages_.empty(); }
  /// The axes that it leaves, in order.
  const std::vector<size_t>& others() const { return others_; }
  Event run(const Queue& queue, const RawBuffer& in, const RawBuffer& out, FftDirection direction) const;

 private:
  ElementType real_;
  Form form_;
  std::vector<size_t> others_;
  std::string stages_;
  size_t last_length_, points_ = 0, arrays_ = 0, arrays_each_ = 1, roots_ = 0, divisor_ = 1;
};

}  // namespace clkit::detail
