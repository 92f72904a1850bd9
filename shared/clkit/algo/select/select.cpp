// Where groups may wait for each other, one line takes one pass. Otherwise select counts what each tile
// keeps, scans the counts, and then copies.

#include <clkit/algo/select/select.hpp>

#include <clkit/algo/scan/scan.hpp>
#include <clkit/array/staging.hpp>
#include <clkit/array/teams.hpp>

namespace clkit {
namespace detail {
namespace {

struct Job {
  size_t lines, n;
  RawBuffer in, out, count;

  size_t tiles(const TunedProgram& program) const { return count_tiles(program, n, in.type().size); }

  Event copy_kept(const Queue& queue, const TunedProgram& program, const Buffer<uint64_t>& ends) const {
    return queue.run(program.kernel("copy_kept"), in_groups(program, tiles(program), lines), in.whole(),
                     in.offset(), n, out.whole(), out.offset(), count.whole(), count.offset(), ends.whole());
  }
};

Event by_lookback(const Queue& queue, const TunedProgram& program, const Job& job) {
  Workspace workspace(queue);
  return job.copy_kept(queue, program, lookback_states(queue, workspace, job.tiles(program)));
}

Event by_counting(const Queue& queue, const TunedProgram& program, const Job& job) {
  Workspace workspace(queue);
  const size_t tiles = job.tiles(program);
  const View<uint64_t> ends(workspace.take<uint64_t>(job.lines * tiles), Shape{job.lines, tiles});
  queue.run(program.kernel("count_kept"), in_groups(program, tiles, job.lines), job.in.whole(),
            job.in.offset(), job.n, ends.buffer.whole());
  if (tiles > 1) inclusive_scan(queue, ends, ends);
  return job.copy_kept(queue, program, ends.buffer);
}

using Table = KernelTable<Job>;

const Table::File lookback{"select_nvidia.cl", by_lookback, groups_may_wait};
const Table::Sizes one_line{[](const Device&, const Job& job) { return job.lines == 1; }};
const Table table{"select",
                  "clkit/algo/select/",
                  {{"hopper", lookback, "GROUP=256 BYTES=208 AHEAD=48 CLKIT_PAUSE_NS=600", one_line},
                   {"volta", lookback, "GROUP=256 BYTES=128 AHEAD=32 CLKIT_PAUSE_NS=300", one_line},
                   {"cpu", {"select_cpu.cl", by_counting}, "GROUP=1 BYTES=131072"},
                   {"portable", {"select_portable.cl", by_counting}, "GROUP=256 BYTES=48"}}};

}  // namespace
}  // namespace detail

Event select(const Queue& queue, const RawView& in, const RawView& out, const std::string& predicate,
             const RawView& count) {
  detail::Checks checks(queue.device(), "select");
  checks.require_wide_number("in", in);
  checks.require_type("out", out, {in.type()});
  checks.require_type("count", count, {element_type<uint64_t>});
  checks.require_arithmetic(in.type());
  if (trim(predicate).empty()) throw Error("select needs a predicate, such as \"x > 0\"", CL_INVALID_VALUE);
  checks.reads("in", in);
  const bool is_longer = out.rank() == 1 && out.size() > in.size();
  const RawView kept = checks.writes("out", is_longer ? out.sliced(0, 0, in.size()) : out, in.shape());
  const RawView counts =
      checks.writes("count", count, count.size() == 1 ? count.shape() : checks.batch_of("in", in, 1));

  detail::Staging staging(queue);
  const RawBuffer totals = staging.output(counts);
  if (in.size() == 0) return staging.finish(queue.fill(Buffer<uint64_t>(totals), 0));
  const detail::Job job{counts.size(), in.size() / counts.size(), staging.input(in),
                        staging.input_and_output(kept), totals};
  return staging.finish(detail::table.run(
      queue, job, {{"T", in.type().name()}, {"T_BYTES", in.type().size}, {"PREDICATE", predicate}}));
}

size_t select(const Queue& queue, const RawView& in, const RawView& out, const std::string& predicate) {
  return detail::fetch_result<uint64_t>(
      queue, [&](const RawView& count) { select(queue, in, out, predicate, count); });
}

}  // namespace clkit
