// Reduces a sum of three views to the fewest axes, and to pieces that one launch each can do.
#pragma once

#include <clkit/algo/add/add.hpp>

namespace clkit::detail {

/// Kernels take this many axes, and count in 31 bits.
constexpr size_t most_axes = 6, most_elements = size_t{1} << 30;

/// A value for each of a, b and c.
using ForOperands = std::array<size_t, 3>;

struct Axis {
  size_t length;
  ForOperands strides;
};

/// One launch. Axis 0 is the one along which c's elements lie closest.
struct Piece {
  std::vector<Axis> axes;
  ForOperands offsets;

  size_t size() const;
};

struct AddPlan {
  std::array<RawBuffer, 3> buffers;  // whole, and with a and b swapped if only a needs tiles
  Piece whole;
  bool tiled;  // b runs along axis 1
};

/// Checks the views, then sorts and merges their axes. c must not be empty.
AddPlan plan_add(const RawView& a, const RawView& b, const RawView& c);

std::vector<Piece> cut_for_launch(const Piece& whole);

/// Whether each operand can be accessed as aligned vectors of four, or is one value repeated.
bool allows_vectors(const Piece& piece, bool tiled);

}  // namespace clkit::detail
