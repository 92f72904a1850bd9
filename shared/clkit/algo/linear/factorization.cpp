// What the three factorizations share: the checks, the copy, the verdicts and the determinant.

#include <clkit/algo/linear/common.hpp>

namespace clkit {

using namespace detail;

namespace {

Shape checked_batch(const char* name, const Queue& queue, const RawView& a, bool square,
                    const MatrixStatus& status) {
  Checks checks(queue.device(), name);
  Shape batch = check_matrices(checks, a, square);
  check_status(checks, status, batch);
  return batch;
}

}  // namespace

const TunedProgram& detail::judge_program(const Queue& queue, const RawView& matrices) {
  const MatrixTable::File file{"judge.cl", nullptr};
  static const MatrixTable table{
      "judge",
      linear_folder,
      {{"nvidia", file, "GROUP=32 TEAM=4 HELD=32", {is_small_matrix, "judge-small"}},
       {"nvidia", file, "GROUP=128 TEAM=8 HELD=0 LONGEST=128", {has_at_most<128>, "judge-128"}},
       {"nvidia", file, "GROUP=512 TEAM=32 HELD=0 LONGEST=1024", {has_at_most<1024>, "judge-1024"}},
       {"nvidia", file, "GROUP=512 TEAM=32 HELD=0"},
       {"cpu", file, "GROUP=1 TEAM=1 HELD=0"},
       {"portable", file, "GROUP=64 TEAM=8 HELD=0"}}};
  return program_for(queue, table, matrices);
}

void detail::measure_columns(const Queue& queue, const RawView& matrices, Measure measure,
                             const RawBuffer& out) {
  const TunedProgram& tuned = judge_program(queue, matrices);
  const size_t groups =
      divide_up(columns_of(matrices), tuned.group() == 1 ? 32 : divide_up(tuned.group(), tuned["TEAM"]));
  queue.run(tuned.kernel("measure_columns"), in_groups(tuned, groups * count_of(matrices)),
            matrices.buffer.whole(), MatrixSteps(matrices), rows_of(matrices), columns_of(matrices), groups,
            static_cast<uint32_t>(measure), out);
}

std::optional<SmallKernels> detail::small_kernels(const Queue& queue, const RawView& a) {
  // A CPU has no use for a group, and a Mali too few registers.
  const Target target = queue.device().traits().target;
  if (target == Target::cpu || target == Target::mali || !is_small_matrix(queue.device(), a))
    return std::nullopt;
  // A tiny matrix is mostly padding and addresses, unless the compiler knows its size.
  const bool is_worth_a_program = count_of(a) >= 1 << 15 && std::max(rows_of(a), columns_of(a)) <= 8;
  size_t side = is_worth_a_program ? 2 : 4;
  while (side < std::max(rows_of(a), columns_of(a))) side *= 2;

  static const TuningTable table{
      "factor-small",
      linear_folder,
      {{"nvidia", "small.cl", "GROUP=32 PAIRED=128"}, {"portable", "small.cl", "GROUP=64 PAIRED=128"}}};
  // A CPU's driver would take many seconds to compile the verdict again for each side.
  const bool judges = !queue.device().traits().cpu || is_worth_a_program;
  Defines defines = defines_for(queue, a);
  defines.insert(defines.end(), {{"SIDE", side},
                                 {"JUDGES", judges},
                                 {"KNOWN_ROWS", is_worth_a_program ? rows_of(a) : 0},
                                 {"KNOWN_COLUMNS", is_worth_a_program ? columns_of(a) : 0}});
  const TunedProgram& tuned = tuned_program(queue.device(), table, defines);
  const size_t held = side * a.type().size <= tuned["PAIRED"] ? 2 : 1;
  return SmallKernels{tuned, cover(count_of(a) * side / held).groups(tuned.group()), judges};
}

namespace {

RawBuffer largest_of_upper(const Queue& queue, Workspace& workspace, const RawView& factors) {
  RawBuffer largest = workspace.take(factors.type(), count_of(factors) * columns_of(factors));
  measure_columns(queue, factors, Measure::largest_of_upper, largest);
  return largest;
}

}  // namespace

Event detail::judge_factors(const Queue& queue, const RawView& a, const RawView& factors,
                            const RawBuffer& pivots, const Verdicts& verdicts) {
  Workspace workspace(queue);
  const RawBuffer largest = largest_of_upper(queue, workspace, factors);
  const TunedProgram& tuned = judge_program(queue, factors);
  constexpr size_t probe_vectors = 5;  // as in verdict.h
  return verdicts.run(queue, tuned.kernel("judge_factors"), in_groups(tuned, count_of(a)),
                      factors.buffer.whole(), MatrixSteps(factors), rows_of(a), pivots, largest,
                      a.buffer.whole(), MatrixSteps(a),
                      workspace.take(a.type(), probe_vectors * largest.size()));
}

Event detail::judge_rank(const Queue& queue, const RawView& r, const Verdicts& verdicts) {
  Workspace workspace(queue);
  const RawBuffer largest = largest_of_upper(queue, workspace, r);
  const TunedProgram& tuned = judge_program(queue, r);
  return verdicts.run(queue, tuned.kernel("judge_rank"), in_groups(tuned, count_of(r)), r.buffer.whole(),
                      MatrixSteps(r), rows_of(r), columns_of(r), largest,
                      workspace.take(r.type(), count_of(r) * rows_of(r)));
}

Factorization::Factorization(const char* name, bool square, const Queue& queue, const RawView& a,
                             const MatrixStatus& status, Workspace* memory)
    : name_(name),
      batch_(checked_batch(name, queue, a, square, status)),
      factors_(new_matrices(queue, memory, a.type(),
                            {element_count(batch_), a.shape()[batch_.size()], a.shape().back()})),
      status_(allocate(queue, memory, element_type<uint32_t>, count_of(factors_))) {}

Event Factorization::determinants(const Queue& queue, uint32_t power, const Buffer<uint32_t>& pivots,
                                  const std::optional<RawView>& value, const std::optional<RawView>& sign,
                                  const std::optional<RawView>& logarithm) const {
  Checks checks(queue.device(), name_);
  Staging staging(queue);
  const ElementType type = factors_.type();
  const auto output = [&](const char* name, const std::optional<RawView>& out) {
    return out ? staging.output(check_output(checks, name, *out, type, batch_))
               : staging.take(type, count_of(factors_));
  };
  const RawBuffer values = output("value", value), signs = output("sign", sign),
                  logarithms = output("logarithm", logarithm);
  const TunedProgram& tuned = judge_program(queue, factors_);
  return staging.finish(queue.run(tuned.kernel("determinant"),
                                  cover(count_of(factors_)).groups(tuned.group()), factors_.buffer,
                                  MatrixSteps(factors_), rows_of(factors_), count_of(factors_), power, pivots,
                                  values, signs, logarithms));
}

}  // namespace clkit
