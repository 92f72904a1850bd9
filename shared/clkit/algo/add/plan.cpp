#include <clkit/algo/add/plan.hpp>

#include <clkit/base/text.hpp>

#include <algorithm>

namespace clkit::detail {
namespace {

enum Operand { a, b, c };

// Below this, a tile is mostly empty, and the caches hide the stride anyway.
constexpr size_t shortest_tiled_axis = 8;

RawBuffer used_part(const char* name, const RawView& view) {
  const size_t extent = view.layout.extent();
  if (extent <= view.buffer.size()) return view.buffer.slice(0, extent);
  throw Error(concat("add: ", name, " has the shape ", describe(view.layout.shape), " and reaches over ",
                     extent, " elements, but its buffer has ", view.buffer.size()),
              CL_INVALID_VALUE);
}

void require_no_overlap(const char* name, const RawView& input, Operand operand, const RawView& output,
                        const Piece& whole) {
  const bool same_places = whole.offsets[operand] == whole.offsets[c] &&
                           std::all_of(whole.axes.begin(), whole.axes.end(), [&](const Axis& axis) {
                             return axis.strides[operand] == axis.strides[c];
                           });
  if (!used_part(name, input).overlaps(used_part("c", output)) || same_places) return;
  throw Error(
      concat("add: c overlaps ", name, " in another layout, and would overwrite it. Give c its own buffer."),
      CL_MEM_COPY_OVERLAP);
}

// Two axes are one if a whole run of the inner is one step of the outer, for all three operands.
std::vector<Axis> sorted_and_merged(std::vector<Axis> axes) {
  std::sort(axes.begin(), axes.end(),
            [](const Axis& x, const Axis& y) { return x.strides[c] < y.strides[c]; });
  std::vector<Axis> merged;
  for (const Axis& axis : axes) {
    if (axis.length == 1) continue;
    const auto continues = [&](Operand operand) {
      return axis.strides[operand] == merged.back().strides[operand] * merged.back().length;
    };
    if (!merged.empty() && continues(a) && continues(b) && continues(c)) {
      merged.back().length *= axis.length;
    } else {
      merged.push_back(axis);
    }
  }
  return merged.empty() ? std::vector<Axis>{{1, {1, 1, 1}}} : merged;
}

/// The axis along which this operand is contiguous, if walking c's way would stride through it; else 0.
size_t crossing_axis(const std::vector<Axis>& axes, Operand operand) {
  if (axes[0].strides[operand] <= 1 || axes[0].length < shortest_tiled_axis) return 0;
  for (size_t axis = 1; axis < axes.size(); ++axis) {
    if (axes[axis].strides[operand] == 1 && axes[axis].length >= shortest_tiled_axis) return axis;
  }
  return 0;
}

Piece part_of(Piece piece, size_t axis, size_t start, size_t length) {
  for (Operand operand : {a, b, c}) piece.offsets[operand] += start * piece.axes[axis].strides[operand];
  piece.axes[axis].length = length;
  if (length == 1 && axis >= 2) piece.axes.erase(piece.axes.begin() + axis);
  return piece;
}

void cut(const Piece& piece, std::vector<Piece>& pieces) {
  const auto shorter = [](const Axis& x, const Axis& y) { return x.length < y.length; };
  const auto first = piece.axes.begin(), end = piece.axes.end();
  size_t axis = 0, length = 0;
  if (piece.axes.size() > most_axes) {
    axis = std::min_element(first + 2, end, shorter) - first;
    length = 1;
  } else if (piece.size() > most_elements) {
    axis = std::max_element(first, end, shorter) - first;
    length = round_up(piece.axes[axis].length / 2, 4);
  } else if (piece.axes.size() == 1 && piece.size() > 1 << 16 && piece.size() % 4 != 0) {
    length = piece.size() / 4 * 4;  // so that all but the last few go as vectors
  } else {
    return pieces.push_back(piece);
  }
  for (size_t start = 0; start < piece.axes[axis].length; start += length) {
    cut(part_of(piece, axis, start, std::min(length, piece.axes[axis].length - start)), pieces);
  }
}

}  // namespace

size_t Piece::size() const {
  size_t count = 1;
  for (const Axis& axis : axes) count *= axis.length;
  return count;
}

AddPlan plan_add(const RawView& first, const RawView& second, const RawView& sum) {
  const Shape& shape = sum.layout.shape;
  const Layout from_a = first.layout.broadcast_to(shape), from_b = second.layout.broadcast_to(shape);
  std::vector<Axis> axes;
  for (size_t i = 0; i < shape.size(); ++i) {
    axes.push_back({shape[i], {from_a.strides[i], from_b.strides[i], sum.layout.strides[i]}});
  }

  AddPlan plan{
      {first.buffer.whole(), second.buffer.whole(), sum.buffer.whole()},
      {sorted_and_merged(axes), {first.buffer.offset(), second.buffer.offset(), sum.buffer.offset()}},
      false};
  Piece& whole = plan.whole;
  require_no_overlap("a", first, a, sum, whole);
  require_no_overlap("b", second, b, sum, whole);
  if (whole.axes[0].strides[c] == 0 || sum.layout.extent() < whole.size()) {
    throw Error(
        concat("add: with the strides ", join(sum.layout.strides, ","), ", elements of c share a place"),
        CL_INVALID_VALUE);
  }

  if (crossing_axis(whole.axes, b) == 0 && crossing_axis(whole.axes, a) != 0) {
    std::swap(plan.buffers[a], plan.buffers[b]);
    std::swap(whole.offsets[a], whole.offsets[b]);
    for (Axis& axis : whole.axes) std::swap(axis.strides[a], axis.strides[b]);
  }
  if (const size_t crossing = crossing_axis(whole.axes, b)) {
    std::rotate(whole.axes.begin() + 1, whole.axes.begin() + crossing, whole.axes.begin() + crossing + 1);
    plan.tiled = true;
  }
  return plan;
}

std::vector<Piece> cut_for_launch(const Piece& whole) {
  std::vector<Piece> pieces;
  cut(whole, pieces);
  return pieces;
}

bool allows_vectors(const Piece& piece, bool tiled) {
  for (Operand operand : {a, b, c}) {
    const size_t along = tiled && operand != c && piece.axes[1].strides[operand] == 1 ? 1 : 0;
    const Axis& run = piece.axes[along];
    if (run.length % 4 != 0 || run.strides[operand] > 1) return false;
    if (run.strides[operand] == 0) continue;
    for (const Axis& axis : piece.axes) {
      if (&axis != &run && axis.strides[operand] % 4 != 0) return false;
    }
    if (piece.offsets[operand] % 4 != 0) return false;
  }
  return true;
}

}  // namespace clkit::detail
