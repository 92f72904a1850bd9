// A team reduces each segment. So that a long one does not keep the others waiting, the blocks that lie
// wholly inside a segment are reduced first, each by a group.

#include <clkit/algo/segments/segments.hpp>

#include <clkit/algo/gather/gather.hpp>
#include <clkit/algo/reduce/reduce.hpp>
#include <clkit/algo/select/select.hpp>
#include <clkit/array/map.hpp>
#include <clkit/array/sequence.hpp>

namespace clkit {
namespace detail {
namespace {

struct Job {
  Sequence in;
  RawBuffer offsets, totals;
  Buffer<uint32_t> strays;
};

Event by_teams(const Queue& queue, const TunedProgram& program, const Job& job) {
  constexpr size_t elements_each = 8;
  const size_t n = job.in.size(), segments = job.totals.size(), blocks = n / program["BLOCK"];
  Workspace workspace(queue);
  const RawBuffer block_totals = workspace.take(job.in.type(), blocks + 1);
  const auto run = [&](const char* kernel, size_t groups, const auto&... rest) {
    return job.in.run(queue, program.kernel(kernel), in_groups(program, groups), job.offsets.whole(),
                      job.offsets.offset(), segments, block_totals.whole(), rest...);
  };
  if (blocks > 0) run("reduce_blocks", blocks);

  size_t team = 1;
  while (team < program.group() && team * elements_each < n / segments) team *= 2;
  const RawBuffer totals = job.totals.as(job.in.type());
  return run("reduce_segments", divide_up(segments * team, program.group() * program["TURNS"]), n, team,
             totals.whole(), totals.offset(), job.strays.whole(), job.strays.offset());
}

using Table = KernelTable<Job>;

// A team does TURNS segments.
const Table::File teams{"segments.cl", by_teams};
const Table table{
    "segments",
    "clkit/algo/segments/",
    {{"cpu", teams, "GROUP=1 BLOCK=16384 TURNS=64"}, {"portable", teams, "GROUP=128 BLOCK=2048 TURNS=1"}}};

/// `in` has been checked, and has this shape.
Event reduce_checked(const Queue& queue, const Expression& in, const Shape& shape, const RawView& offsets,
                     const RawView& totals, const Operator& op, const Buffer<uint32_t>& strays) {
  Event cleared = queue.fill(strays, 0);
  if (totals.size() == 0) return cleared;
  Staging staging(queue);
  const ElementType type = op.working_type(totals.type());
  const Job job{{queue.device(), staging, in, shape, totals.type(), type},
                staging.input(offsets),
                staging.output(totals),
                strays};
  Defines defines = op.defines(type);
  defines.emplace_back("OFFSET", offsets.type().name());
  return staging.finish(job.in.run_row(queue, table, job, defines));
}

/// The front of an output of one axis, which must be long enough.
RawView front_of(const Checks& checks, const char* name, const RawView& output, size_t runs) {
  if (output.size() < runs)
    checks.refuse(
        concat("there are ", runs, " runs of keys, but ", name, " has only ", output.size(), " elements"));
  return output.sliced(0, 0, runs);
}

/// Where each run of equal keys starts, and the last ends.
RawView find_runs(const Queue& queue, Workspace& workspace, const RawView& keys) {
  const size_t n = keys.size();
  const RawView starts = workspace.take(bits_of(n == static_cast<uint32_t>(n) ? 4 : 8), n + 1);
  const size_t runs = 1 + select(queue, Expression("i + 1", {}), starts.sliced(0, 1, n),
                                 "key != before && (key == key || before == before)",
                                 {{"key", keys.sliced(0, 1, n)}, {"before", keys.sliced(0, 0, n - 1)}});
  map(queue, {"i * n", {{"n", n}}}, starts.sliced(0, 0, runs + 1, runs));
  return starts.sliced(0, 0, runs + 1);
}

/// `values` and `totals` are null for keys alone.
size_t reduce_runs(const Queue& queue, const RawView& keys, const Expression* values, const RawView& distinct,
                   const RawView* totals, const Operator& op) {
  Checks checks(queue.device(), values ? "reduce_by_key" : "unique");
  if (!keys.type().known() || keys.type().width > 1)
    checks.refuse(concat("keys holds ", keys.type().name(), ", which is not a real number"));
  checks.require_type("distinct", distinct, {keys.type()});
  checks.reads("keys", keys);
  const Expression inputs = values ? checked(checks, *values, keys.shape()) : Expression(keys);
  const RawView kept = checks.writes("distinct", distinct, {distinct.size()});
  if (totals) {
    checks.require_wide_number("totals", *totals);
    checks.require_arithmetic(totals->type());
    checks.writes("totals", *totals, {totals->size()});
  }
  if (keys.size() == 0) return 0;

  Staging staging(queue);
  const RawView line =
      keys.rank() == 1 ? keys : RawView(staging.input(keys), Layout({keys.size()}), keys.is_bfloat16);
  const RawView starts = find_runs(queue, staging, line);
  const size_t runs = starts.size() - 1;
  const RawView first_keys = front_of(checks, "distinct", kept, runs);
  const Buffer<uint32_t> strays = staging.take<uint32_t>(1);
  if (totals)
    reduce_checked(queue, inputs, keys.shape(), starts, front_of(checks, "totals", *totals, runs), op,
                   strays);
  gather(queue, line, starts.sliced(0, 0, runs), first_keys, Axes{0}, strays);
  return runs;
}

}  // namespace
}  // namespace detail

Event reduce_segments(const Queue& queue, const Expression& in, const RawView& offsets, const RawView& totals,
                      const Operator& op, const Buffer<uint32_t>& strays) {
  detail::Checks checks(queue.device(), "reduce_segments");
  checks.require_wide_number("totals", totals);
  checks.require_arithmetic(totals.type());
  checks.require_type(
      "offsets", offsets,
      {element_type<int32_t>, element_type<uint32_t>, element_type<int64_t>, element_type<uint64_t>});
  const Shape shape = shape_of(checks, in);
  const Expression inputs = checked(checks, in, shape);
  const RawView bounds = checks.reads("offsets", offsets, {totals.size() + 1});
  const RawView output = checks.writes("totals", totals, totals.shape());
  checks.writes("strays", strays, {1});
  return detail::reduce_checked(queue, inputs, shape, bounds, output, op, strays);
}

void reduce_segments(const Queue& queue, const Expression& in, const RawView& offsets, const RawView& totals,
                     const Operator& op) {
  const auto run = [&](const Buffer<uint32_t>& strays) {
    reduce_segments(queue, in, offsets, totals, op, strays);
  };
  if (detail::fetch_result<uint32_t>(queue, run) == 0) return;
  const size_t n = element_count(shape_of(detail::Checks(queue.device(), "reduce_segments"), in));
  const size_t first = argmax(queue, {"(ulong)start > (ulong)end || (ulong)end > n",
                                      {{"start", offsets.sliced(0, 0, totals.size())},
                                       {"end", offsets.sliced(0, 1, offsets.size())},
                                       {"n", n}}});
  throw InputError(concat("reduce_segments: the offsets must ascend and lie from 0 to ", n,
                          ", but those of segment ", first, " do not"),
                   CL_INVALID_VALUE);
}

size_t unique(const Queue& queue, const RawView& keys, const RawView& distinct) {
  return detail::reduce_runs(queue, keys, nullptr, distinct, nullptr, Operator::sum());
}

size_t reduce_by_key(const Queue& queue, const RawView& keys, const Expression& values,
                     const RawView& distinct, const RawView& totals, const Operator& op) {
  return detail::reduce_runs(queue, keys, &values, distinct, &totals, op);
}

}  // namespace clkit
