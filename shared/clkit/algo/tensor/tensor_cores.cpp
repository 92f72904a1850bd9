// Launches the tensor-core kernels, on the operands as they are wherever the hardware can read them.

#include <clkit/algo/tensor/plan.hpp>

#include <clkit/base/shape.hpp>
#include <clkit/runtime/workspace.hpp>

#include <algorithm>

namespace clkit::detail {
namespace {

// As in tiles.h.
struct alignas(8) Layout {
  uint64_t offset, row, matrix;
};

struct Problem {
  Layout a, b, c;
  double alpha, beta;
  uint32_t m, n, k, batch, slices, slice_k;
};

/// Matrices as a kernel takes them.
struct Matrices {
  RawBuffer bytes;
  Layout layout;
};

Matrices as_stored(const Operand& operand, size_t batch) {
  const uint64_t size = operand.buffer.type().size;
  return {operand.buffer.whole().as(element_type<uint8_t>),
          {operand.buffer.byte_offset(), operand.leading * size, batch > 1 ? operand.stride * size : 0}};
}

/// TMA and cp.async move pieces of 16 bytes.
bool aligned(const Layout& layout) { return (layout.offset | layout.row | layout.matrix) % 16 == 0; }

/// One of a and b, and whether it must be packed first.
class Input {
 public:
  Input(const Product& product, bool is_b, bool split, Instruction instruction)
      : product_(product),
        operand_(is_b ? product.b : product.a),
        stored_(as_stored(operand_, product.batch)),
        is_b_(is_b),
        split_(split),
        stored_k_down_(operand_.transposed != is_b) {
    const bool needs_turning = stored_k_down_ && instruction == Instruction::wgmma && element_size() > 2;
    packs_ = split || needs_turning || !aligned(stored_.layout);
  }

  /// Whether the kernel finds a row for each k.
  bool k_down() const { return stored_k_down_ && !packs_; }
  /// The length of k for the kernel. A split float takes two words, in runs of 16.
  size_t kernel_k() const { return split_ ? 2 * round_up(product_.k, 16) : product_.k; }
  const char* format() const { return split_ ? "SPLIT" : format_of(operand_.buffer); }

  Matrices prepare(const Queue& queue, Workspace& workspace) const {
    return packs_ ? pack(queue, workspace) : stored_;
  }

 private:
  size_t element_size() const { return operand_.buffer.type().size; }

  Matrices pack(const Queue& queue, Workspace& workspace) const {
    static const TuningTable table{
        "tensor-pack", tensor_folder, {{"ampere", "pack.cl", "GROUP=256 SIDE=64"}}};
    const TunedProgram& tuned =
        tuned_program(queue.device(), table, {{"INPUT", format()}, {"K_DOWN", stored_k_down_}});

    const size_t side = is_b_ ? product_.n : product_.m, matrices = matrices_of(operand_, product_.batch);
    const size_t padded_k = round_up(product_.k, 16),
                 row_bytes = padded_k * element_size() * (split_ ? 2 : 1);
    const RawBuffer packed = workspace.take<uint8_t>(matrices * side * row_bytes);
    const size_t squares = matrices * divide_up(side, tuned["SIDE"]) * divide_up(padded_k, tuned["SIDE"]);
    queue.run(tuned.kernel("pack"), Range{squares * tuned["GROUP"]}.groups(tuned["GROUP"]), stored_.bytes,
              operand_.buffer.offset(), operand_.leading, operand_.stride, side, product_.k, packed, padded_k,
              int{is_b_});
    return {packed, {0, row_bytes, matrices > 1 ? side * row_bytes : 0}};
  }

  const Product& product_;
  const Operand& operand_;
  Matrices stored_;
  bool is_b_, split_, stored_k_down_, packs_;
};

Event launch(const Queue& queue, Workspace& workspace, const TunedProgram& tuned, Instruction instruction,
             const Problem& problem, const RawBuffer& a, const RawBuffer& b, const RawBuffer& c) {
  const size_t group = tuned["GROUP"];
  const size_t tiles = divide_up(problem.m, tuned["TILE_M"]) * divide_up(problem.n, tuned["TILE_N"]) *
                       problem.batch * problem.slices;
  const Kernel multiply = tuned.kernel("multiply");
  if (instruction == Instruction::mma)
    return queue.run(multiply, Range{tiles * group}.groups(group), problem, a, b, c);

  constexpr size_t map_bytes_for_group = 3 * 128;
  const size_t groups = std::min(tiles, queue.device().info().compute_units);
  return queue.run(multiply, Range{groups * group}.groups(group), problem, a, b, c,
                   workspace.take<uint8_t>(groups * map_bytes_for_group));
}

}  // namespace

Event tensor_core_product(const Queue& queue, const Product& product, Instruction instruction) {
  const Device& device = queue.device();
  const ElementType type = product.a.buffer.type();
  const bool split = type == element_type<float> && product.precision == Precision::split;
  const Input a(product, false, split, instruction), b(product, true, split, instruction);
  const size_t m = product.m, n = product.n, k = a.kernel_k(), batch = product.batch;
  const Plan plan = plan_for(device, instruction, a.format(), {m, n, batch, uint64_t{k} * type.size});
  const size_t slice_k = round_up(divide_up(k, plan.slices), stage_bytes / type.size),
               slices = divide_up(k, slice_k);

  // The slices of k go to scratch memory unrounded, and finish_product() adds them up.
  Workspace workspace(queue);
  Operand output = product.c;
  if (slices > 1) {
    const ElementType sum = type.size == 2 ? element_type<float> : type;
    output = {workspace.take(sum, batch * slices * m * n), false, n, m * n};
  }
  const Matrices c = as_stored(output, batch * slices);
  const bool bulk_store =
      instruction == Instruction::wgmma && aligned(c.layout) && n * output.buffer.type().size % 16 == 0;

  const TunedProgram& tuned = tuned_program(device, *plan.table,
                                            {{"INPUT", a.format()},
                                             {"OUTPUT", format_of(output.buffer)},
                                             {"A_K_DOWN", a.k_down()},
                                             {"B_K_DOWN", b.k_down()},
                                             {"BULK_STORE", bulk_store}});
  const Matrices ready_a = a.prepare(queue, workspace), ready_b = b.prepare(queue, workspace);
  Problem problem{ready_a.layout,
                  ready_b.layout,
                  c.layout,
                  slices > 1 ? 1 : product.alpha,
                  slices > 1 ? 0 : product.beta,
                  uint32_t(m),
                  uint32_t(n),
                  uint32_t(k),
                  uint32_t(batch),
                  uint32_t(slices),
                  uint32_t(slice_k)};
  const Event multiplied =
      launch(queue, workspace, tuned, instruction, problem, ready_a.bytes, ready_b.bytes, c.bytes);
  return slices > 1 ? finish_product(queue, product, output.buffer, slices) : multiplied;
}

}  // namespace clkit::detail
