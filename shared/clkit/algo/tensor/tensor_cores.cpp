// Launches the tensor-core kernels.

#include <clkit/algo/tensor/input.hpp>
#include <clkit/algo/tensor/plan.hpp>

#include <clkit/base/shape.hpp>

#include <algorithm>

namespace clkit::detail {
namespace {

// As in tiles.h.
struct Problem {
  Layout a, b, c;
  double alpha, beta;
  uint32_t m, n, k, batch, slices, slice_k;
};

/// b' * a', whose result is c'.
Product mirrored(Product product) {
  std::swap(product.m, product.n);
  std::swap(product.a, product.b);
  for (Operand* operand : {&product.a, &product.b, &product.c}) operand->transposed = !operand->transposed;
  return product;
}

Event launch(const Queue& queue, Workspace& workspace, const TunedProgram& tuned, Family family,
             const Problem& problem, const RawBuffer& a, const RawBuffer& b, const RawBuffer& c) {
  const size_t group = tuned["GROUP"];
  const size_t tiles = divide_up(problem.m, tuned["TILE_M"]) * divide_up(problem.n, tuned["TILE_N"]) *
                       problem.batch * problem.slices;
  const Kernel multiply = tuned.kernel("multiply");
  if (family != Family::wgmma)
    return queue.run(multiply, Range{tiles * group}.groups(group), problem, a, b, c);

  constexpr size_t maps_for_group = 3, map_bytes = 128;
  const size_t groups = std::min(tiles, queue.device().info().compute_units);
  return queue.run(multiply, Range{groups * group}.groups(group), problem, a, b, c,
                   workspace.take<uint8_t>(groups * maps_for_group * map_bytes));
}

/// Scratch memory for the unrounded sums of each slice of k, which finish_product() adds up.
Operand parts_for(Workspace& workspace, const Product& product, size_t slices) {
  const ElementType type = product.a.buffer.type(), sum = type.size == 2 ? element_type<float> : type;
  const size_t size = product.m * product.n;
  const bool turned = product.c.transposed;
  return {workspace.take(sum, product.batch * slices * size), turned, turned ? product.m : product.n, size};
}

const TunedProgram& program_for(const Device& device, const Plan& plan, const Input& a, const Input& b,
                                const Operand& c, bool bulk_store) {
  return tuned_program(device, *plan.table,
                       {{"INPUT", a.format()},
                        {"OUTPUT", format_of(c.buffer)},
                        {"A_K_DOWN", a.k_down()},
                        {"B_K_DOWN", b.k_down()},
                        {"C_TURNED", c.transposed},
                        {"BULK_STORE", bulk_store}});
}

Problem sizes_of(const Product& product, size_t k, size_t most_slices) {
  Problem problem{};
  problem.m = product.m;
  problem.n = product.n;
  problem.k = k;
  problem.batch = product.batch;
  problem.slice_k = round_up(divide_up(k, most_slices), stage_bytes / product.a.buffer.type().size);
  problem.slices = divide_up(k, problem.slice_k);
  return problem;
}

}  // namespace

Event tensor_core_product(const Queue& queue, const Product& given, Family family) {
  // For tf32, wgmma can turn only its first operand on the fly. If the second is the one with a row
  // for each k, they change places.
  const ElementType type = given.a.buffer.type();
  const bool wgmma = family == Family::wgmma, turns_only_a = wgmma && type == element_type<float>;
  const bool mirror = turns_only_a && !is_split(given) && !given.a.transposed && !given.b.transposed;
  const Product product = mirror ? mirrored(given) : given;

  const Input a(product, Input::Role::a, true), b(product, Input::Role::b, !turns_only_a);
  const uint64_t k_bytes = uint64_t{a.kernel_k()} * type.size;
  const Plan plan = plan_for(queue.device(), family, a.format(),
                             {product.m, product.n, product.batch, k_bytes, a.straddles(), b.straddles()});
  Problem problem = sizes_of(product, a.kernel_k(), plan.slices);
  const bool sliced = problem.slices > 1;

  Workspace workspace(queue);
  const Operand output = sliced ? parts_for(workspace, product, problem.slices) : product.c;
  const Matrices c = as_stored(output, product.batch * problem.slices);
  const size_t row_bytes = product.n * output.buffer.type().size;
  const bool bulk_store =
      wgmma && !mirror && c.layout.aligned_to(piece_bytes) && row_bytes % piece_bytes == 0;
  const TunedProgram& tuned = program_for(queue.device(), plan, a, b, output, bulk_store);

  const Matrices ready_a = a.prepare(queue, workspace), ready_b = b.prepare(queue, workspace);
  problem.a = ready_a.layout;
  problem.b = ready_b.layout;
  problem.c = c.layout;
  problem.alpha = sliced ? 1 : product.alpha;
  problem.beta = sliced ? 0 : product.beta;
  Event multiplied = launch(queue, workspace, tuned, family, problem, ready_a.bytes, ready_b.bytes, c.bytes);
  return sliced ? finish_product(queue, given, output.buffer, problem.slices) : multiplied;
}

}  // namespace clkit::detail
