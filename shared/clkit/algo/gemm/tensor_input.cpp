// An operand on its way to a tensor-core kernel. One that is "k down" is stored with a row for each k.

#include <clkit/algo/gemm/tensor_cores.hpp>

#include <algorithm>

namespace clkit::detail {
namespace {

// A straddling row halves the speed of its loads. Tiles are wider than they are high, so b has most
// of the loads, and a copy of it pays if it is large and many tiles read it.
constexpr size_t realign_least_bytes = 8 << 20, realign_least_m = 2048;

size_t count_distinct(const RawView& matrices) {
  return storage_of(matrices).stride == 0 ? 1 : matrices.shape()[0];
}

/// A product of doubles waits for its arithmetic, and not for its loads.
bool is_worth_realigning_b(const Product& p) {
  const size_t size = p.b.type().size;
  return straddles(p.b) && size < sizeof(double) && p.m() >= realign_least_m &&
         count_distinct(p.b) * p.n() * p.k() * size >= realign_least_bytes &&
         std::min(p.n(), p.k()) >= cache_line_bytes;
}

/// For a, or for b transposed. A split float takes two words, in runs of 16.
RawView split_floats(const Queue& queue, Workspace& workspace, const RawView& matrices, bool is_b) {
  static const TuningTable table{
      "tensor-pack", gemm_folder, {{"ampere", "gemm_split.cl", "GROUP=256 SIDE=64"}}};
  const Storage storage = storage_of(matrices);
  const TunedProgram& tuned = tuned_program(queue.device(), table, {{"K_DOWN", storage.transposed}});

  const size_t count = count_distinct(matrices), side = matrices.shape()[1], k = matrices.shape()[2];
  const size_t padded_k = round_up(k, 16);
  const RawView words = scratch_matrices(workspace, matrices.type(), {count, side, 2 * padded_k}, false);
  const size_t squares = count * divide_up(side, tuned["SIDE"]) * divide_up(padded_k, tuned["SIDE"]);
  queue.run(tuned.kernel("split"), in_groups(tuned, squares), matrices.buffer.whole(),
            matrices.buffer.offset(), storage.leading, storage.stride, side, k,
            words.buffer.as(element_type<uint32_t>), padded_k, int{is_b});
  return words.broadcast_to({matrices.shape()[0], side, 2 * padded_k});
}

}  // namespace

bool reads_in_place(const Device& device, const Product& p, double gain) {
  // In elements that the kernel could read meanwhile: what a copy costs for each, and for its launch.
  constexpr double for_each_element = 4, for_launch_on_each_unit = 80000;
  const double read = 1.0 * p.k() * p.batch() * (p.m() * divide_up(p.n(), 64) + p.n() * divide_up(p.m(), 64));
  const int copies = is_aligned(p.a, copy_bytes) || is_aligned(p.b, copy_bytes) ? 1 : 2;
  return p.a.type() == element_type<double> ||
         read + gain < for_each_element * (p.a.size() + p.b.size()) +
                           for_launch_on_each_unit * copies * device.info().compute_units;
}

Product with_readable_inputs(const Queue& queue, Workspace& workspace, Product p, bool takes_b_k_down) {
  if (p.is_split()) {
    p.a = split_floats(queue, workspace, p.a, false);
    p.b = split_floats(queue, workspace, p.b.transposed(), true).transposed();
    return p;
  }

  // These copies have k along their rows. Short rows are not padded to whole lines, which could multiply
  // their size.
  const ElementType type = p.a.type();
  const size_t line = cache_line_bytes / type.size,
               multiple = p.k() > line / 2 ? line : copy_bytes / type.size;
  const bool b_k_down = !storage_of(p.b).transposed;
  if (!is_aligned(p.a, copy_bytes)) p.a = copied(queue, workspace, p.a, type, false, multiple);
  if (!is_aligned(p.b, copy_bytes) || (b_k_down && !takes_b_k_down)) {
    p.b = copied(queue, workspace, p.b, type, true, multiple);
  } else if (is_worth_realigning_b(p)) {
    p.b = copied(queue, workspace, p.b, type, !b_k_down, line);
  }
  return p;
}

}  // namespace clkit::detail
