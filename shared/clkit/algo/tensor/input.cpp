#include <clkit/algo/tensor/input.hpp>

#include <clkit/base/shape.hpp>
#include <clkit/tuning/tuning.hpp>

namespace clkit::detail {
namespace {

// A straddling row halves the speed of its loads. Tiles are wider than they are high, so b has most
// of the loads, and a copy of it pays if it is large and many tiles read it.
constexpr size_t realign_least_bytes = 8 << 20, realign_least_m = 2048;

}  // namespace

Matrices as_stored(const Operand& operand, size_t batch) {
  const uint64_t size = operand.buffer.type().size;
  return {operand.buffer.whole().as(element_type<uint8_t>),
          {operand.buffer.byte_offset(), operand.leading * size, batch > 1 ? operand.stride * size : 0}};
}

Input::Input(const Product& product, Role role, bool takes_k_down)
    : operand_(role == Role::b ? product.b : product.a),
      stored_(as_stored(operand_, product.batch)),
      side_(role == Role::b ? product.n : product.m),
      k_(product.k),
      matrices_(matrices_of(operand_, product.batch)),
      is_b_(role == Role::b),
      split_(is_split(product)),
      stored_k_down_(operand_.transposed != is_b_) {
  const size_t size = operand_.buffer.type().size;
  // A product of doubles waits for its arithmetic, and not for its loads.
  const bool worth_realigning = is_b_ && size < sizeof(double) && product.m >= realign_least_m &&
                                matrices_ * side_ * k_ * size >= realign_least_bytes &&
                                std::min(side_, k_) >= line_bytes;
  if (split_ || (stored_k_down_ && !takes_k_down) || !stored_.layout.aligned_to(piece_bytes)) {
    treatment_ = Treatment::pack;
  } else if (straddles() && worth_realigning) {
    treatment_ = Treatment::realign;
  }
}

// A split float takes two words, in runs of 16.
size_t Input::kernel_k() const { return split_ ? 2 * round_up(k_, 16) : k_; }

Matrices Input::prepare(const Queue& queue, Workspace& workspace) const {
  if (treatment_ == Treatment::none) return stored_;
  return treatment_ == Treatment::pack ? pack(queue, workspace) : realign(queue, workspace);
}

Matrices Input::realign(const Queue& queue, Workspace& workspace) const {
  static const TuningTable table{
      "tensor-realign", tensor_folder, {{"ampere", "tensor_realign.cl", "GROUP=256 PASSES=4"}}};
  const TunedProgram& tuned = tuned_program(queue.device(), table);

  const size_t rows = stored_k_down_ ? k_ : side_,
               bytes = (stored_k_down_ ? side_ : k_) * operand_.buffer.type().size;
  const size_t row_bytes = round_up(bytes, line_bytes), pieces = matrices_ * rows * row_bytes / piece_bytes;
  const RawBuffer copy = workspace.take<uint8_t>(pieces * piece_bytes);
  const Layout& from = stored_.layout;
  queue.run(tuned.kernel("realign"), cover(divide_up(pieces, tuned["PASSES"])).groups(tuned["GROUP"]),
            stored_.bytes, from.offset / piece_bytes, from.row / piece_bytes, from.matrix / piece_bytes, rows,
            divide_up(bytes, piece_bytes), copy, row_bytes / piece_bytes, pieces);
  return {copy, {0, row_bytes, matrices_ > 1 ? rows * row_bytes : 0}};
}

Matrices Input::pack(const Queue& queue, Workspace& workspace) const {
  static const TuningTable table{
      "tensor-pack", tensor_folder, {{"ampere", "tensor_pack.cl", "GROUP=256 SIDE=64"}}};
  const TunedProgram& tuned =
      tuned_program(queue.device(), table, {{"INPUT", format()}, {"K_DOWN", stored_k_down_}});

  // Short rows are not padded to whole lines, which could multiply their size.
  const size_t packed_size = operand_.buffer.type().size * (split_ ? 2 : 1);
  const size_t row_bytes =
      round_up(k_ * packed_size, k_ * packed_size > line_bytes / 2 ? line_bytes : piece_bytes);
  const size_t padded_k = row_bytes / packed_size;
  const RawBuffer packed = workspace.take<uint8_t>(matrices_ * side_ * row_bytes);
  const size_t squares = matrices_ * divide_up(side_, tuned["SIDE"]) * divide_up(padded_k, tuned["SIDE"]);
  queue.run(tuned.kernel("pack"), Range{squares * tuned["GROUP"]}.groups(tuned["GROUP"]), stored_.bytes,
            operand_.buffer.offset(), operand_.leading, operand_.stride, side_, k_, packed, padded_k,
            int{is_b_});
  return {packed, {0, row_bytes, matrices_ > 1 ? side_ * row_bytes : 0}};
}

}  // namespace clkit::detail
