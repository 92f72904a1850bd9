// Where groups may wait for each other, select is one pass. Elsewhere it counts what each piece
// keeps, scans the counts, and then copies.

#include <clkit/algo/select/select.hpp>

#include <clkit/algo/reduce/pieces.hpp>
#include <clkit/algo/scan/scan.hpp>

namespace clkit::detail {
namespace {

const TuningTable table{"select",
                        "clkit/algo/select/",
                        {{"hopper", "select_nvidia.cl", "GROUP=256 BYTES=208 AHEAD=48 CLKIT_PAUSE_NS=600"},
                         {"volta", "select_nvidia.cl", "GROUP=256 BYTES=128 AHEAD=32 CLKIT_PAUSE_NS=300"},
                         {"cpu", "select_cpu.cl", "GROUP=1 BYTES=131072"},
                         {"portable", "select_portable.cl", "GROUP=256 BYTES=48"}}};

}  // namespace

Event select(const Queue& queue, const RawBuffer& in, const RawBuffer& out, const std::string& predicate,
             const Buffer<uint64_t>& count) {
  require_type(queue, "select", in.type());
  require_size("select", "count", count, 1);
  if (out.size() < in.size()) require_size("select", "out", out, in.size());
  require_apart("select", "in and out", in, out.slice(0, in.size()));
  if (trim(predicate).empty()) throw Error("select needs a predicate, such as \"x > 0\"", CL_INVALID_VALUE);
  if (in.empty()) return queue.fill(count, 0);

  const Defines defines = {{"T", in.type().name()}, {"T_BYTES", in.type().size}, {"PREDICATE", predicate}};
  const TunedProgram& program = tuned_program(queue.device(), table, defines);
  const Pieces pieces(program, in.size(), in.type().size);
  const auto copy_kept = [&](const Buffer<uint64_t>& ends) {
    return queue.run(program.kernel("copy_kept"), pieces.range, in.whole(), in.offset(), in.size(),
                     out.whole(), out.offset(), count.whole(), count.offset(), ends.whole());
  };

  Workspace workspace(queue);
  if (looks_back(program)) return copy_kept(lookback_states(queue, workspace, pieces.count));

  const Buffer<uint64_t> ends = workspace.take<uint64_t>(pieces.count);
  queue.run(program.kernel("count_kept"), pieces.range, in.whole(), in.offset(), in.size(), ends.whole());
  if (pieces.count > 1) inclusive_scan(queue, ends, ends);
  return copy_kept(ends);
}

}  // namespace clkit::detail
