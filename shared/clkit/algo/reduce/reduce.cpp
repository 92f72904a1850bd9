// Each launch leaves one value for each piece of its input, until there is only one piece.

#include <clkit/algo/reduce/reduce.hpp>

#include <clkit/algo/reduce/pieces.hpp>

namespace clkit::detail {
namespace {

const TuningTable table{"reduce",
                        "clkit/algo/reduce/",
                        {{"nvidia", "reduce_nvidia.cl", "GROUP=1024 BYTES=256"},
                         {"cpu", "reduce_cpu.cl", "GROUP=1 BYTES=262144 STREAMS=4"},
                         {"mali", "reduce_mali.cl", "GROUP=64 BYTES=256"},
                         {"portable", "reduce_portable.cl", "GROUP=256 BYTES=128"}}};

/// Reduces a, or with `products` a[i] * b[i].
Event reduce_pieces(const Queue& queue, const RawBuffer& a, const RawBuffer& b, bool products,
                    const RawBuffer& result, const Operator& op) {
  const ElementType type = op.working_type(a.type());
  Defines defines = op.defines(type);
  defines.emplace_back("PRODUCTS", products);
  const TunedProgram& program = tuned_program(queue.device(), table, defines);
  const Pieces pieces(program, a.size(), type.size);

  Workspace workspace(queue);
  const RawBuffer totals = pieces.count == 1 ? result : workspace.take(type, pieces.count);
  Event event = queue.run(program.kernel("reduce_pieces"), pieces.range, a.whole().as(type), a.offset(),
                          b.whole().as(type), b.offset(), a.size(), totals.whole().as(type), totals.offset());
  return pieces.count == 1 ? event : reduce_pieces(queue, totals, totals, false, result, op);
}

}  // namespace

Event reduce(const Queue& queue, const RawBuffer& in, const RawBuffer& result, const Operator& op) {
  require_type(queue, "reduce", in.type());
  require_size("reduce", "result", result, 1);
  return reduce_pieces(queue, in, in, false, result, op);
}

Event dot(const Queue& queue, const RawBuffer& a, const RawBuffer& b, const RawBuffer& result) {
  require_type(queue, "dot", a.type());
  require_size("dot", "b", b, a.size());
  require_size("dot", "result", result, 1);
  return reduce_pieces(queue, a, b, true, result, Operator::sum());
}

}  // namespace clkit::detail
