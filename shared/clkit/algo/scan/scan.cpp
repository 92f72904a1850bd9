// Where groups may wait for each other, a scan is one pass. Elsewhere it totals each piece, scans
// the totals, and then scans each piece from its total.

#include <clkit/algo/scan/scan.hpp>

#include <clkit/algo/reduce/pieces.hpp>

namespace clkit::detail {
namespace {

const TuningTable table{"scan",
                        "clkit/algo/scan/",
                        {{"hopper", "scan_nvidia.cl", "GROUP=256 BYTES=208 AHEAD=64 CLKIT_PAUSE_NS=300"},
                         {"volta", "scan_nvidia.cl", "GROUP=256 BYTES=176 AHEAD=32 CLKIT_PAUSE_NS=300"},
                         {"cpu", "scan_cpu.cl", "GROUP=1 BYTES=131072 STREAM_MIB=16"},
                         {"mali", "scan_mali.cl", "GROUP=64 BYTES=128"},
                         {"portable", "scan_portable.cl", "GROUP=256 BYTES=48"}}};

Event scan_with(const TunedProgram& program, const Queue& queue, Scan kind, const RawBuffer& in,
                const RawBuffer& out) {
  const Pieces pieces(program, in.size(), in.type().size);
  const auto scan_pieces = [&](const auto& carries) {
    return queue.run(program.kernel("scan_pieces"), pieces.range, in.whole(), in.offset(), in.size(),
                     out.whole(), out.offset(), uint32_t{kind == Scan::inclusive}, carries);
  };

  Workspace workspace(queue);
  if (looks_back(program)) return scan_pieces(lookback_states(queue, workspace, pieces.count));
  // One piece uses no carries, but llvmpipe would still load from a null pointer.
  if (pieces.count == 1) return scan_pieces(in.whole());

  const RawBuffer totals = workspace.take(in.type(), pieces.count);
  queue.run(program.kernel("total_pieces"), pieces.range, in.whole(), in.offset(), in.size(), totals.whole());
  scan_with(program, queue, Scan::exclusive, totals, totals);
  return scan_pieces(totals.whole());
}

}  // namespace

Event scan(const Queue& queue, Scan kind, const RawBuffer& in, const RawBuffer& out,
           const ScanOptions& options) {
  const char* name = kind == Scan::inclusive ? "inclusive_scan" : "exclusive_scan";
  require_type(queue, name, in.type());
  require_size(name, "out", out, in.size());
  if (in.empty()) return {};
  if (in.offset() != out.offset()) require_apart(name, "in and out are not the same, but", in, out);

  const ElementType type = options.op.working_type(in.type());
  Defines defines = options.op.defines(type);
  defines.emplace_back("CLKIT_REPRODUCIBLE", options.reproducible && type.is_floating());
  return scan_with(tuned_program(queue.device(), table, defines), queue, kind, in.as(type), out.as(type));
}

}  // namespace clkit::detail
