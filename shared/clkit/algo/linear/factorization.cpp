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

bool suits_crews(const Device& device, const RawView& matrices) {
  return rows_of(matrices) > 256 && 2 * count_of(matrices) <= device.info().compute_units;
}

}  // namespace

const TunedProgram& detail::judge_program(const Queue& queue, const RawView& matrices) {
  const MatrixTable::File file{"judge.cl", nullptr}, shared{"judge.cl", nullptr, groups_may_wait};
  static const MatrixTable table{
      "judge",
      linear_folder,
      {{"nvidia", file, "GROUP=32 TEAM=4 HELD=32 SHARED=0", {is_small_matrix, "judge-small"}},
       {"nvidia", file, "GROUP=128 TEAM=8 HELD=0 LONGEST=128 SHARED=0", {has_at_most<128>, "judge-128"}},
       {"nvidia", shared, "GROUP=256 TEAM=32 HELD=0 SHARED=1", {suits_crews, "judge-shared"}},
       {"nvidia", file, "GROUP=512 TEAM=32 HELD=0 LONGEST=1024 SHARED=0", {has_at_most<1024>, "judge-1024"}},
       {"nvidia", file, "GROUP=512 TEAM=32 HELD=0 SHARED=0"},
       {"cpu", file, "GROUP=1 TEAM=1 HELD=0 SHARED=0 CLKIT_LANES=16"},
       {"portable", file, "GROUP=64 TEAM=8 HELD=0 SHARED=0"}}};
  return program_for(queue, table, matrices);
}

Crews detail::crews_for(const Queue& queue, Workspace& workspace, const RawView& matrices, size_t vectors) {
  constexpr size_t exchanged_vectors = 192, least_rows_each = 16;  // the first as in crew.h
  const TunedProgram& tuned = judge_program(queue, matrices);
  const size_t n = rows_of(matrices), count = count_of(matrices), bytes = count * n * matrices.type().size;
  const size_t size = tuned["SHARED"]
                          ? std::min<size_t>(queue.device().info().compute_units / count, n / least_rows_each)
                          : 1;
  return {tuned, in_groups(tuned, count * size), workspace.take(matrices.type(), count * size * vectors * n),
          size, exchange_for(queue, workspace, tuned["SHARED"], exchanged_vectors * bytes)};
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
  const Crews crews = crews_for(queue, workspace, factors, probe_vectors);
  return verdicts.run(queue, crews.tuned.kernel("judge_factors"), crews.range, factors.buffer.whole(),
                      MatrixSteps(factors), rows_of(a), pivots, largest, a.buffer.whole(), MatrixSteps(a),
                      crews.room, crews.size, crews.exchange);
}

Event detail::judge_rank(const Queue& queue, const RawView& r, const Verdicts& verdicts) {
  Workspace workspace(queue);
  const RawBuffer largest = largest_of_upper(queue, workspace, r);
  const Crews crews = crews_for(queue, workspace, r, rank_vectors);
  return verdicts.run(queue, crews.tuned.kernel("judge_rank"), crews.range, r.buffer.whole(), MatrixSteps(r),
                      rows_of(r), columns_of(r), largest, crews.room, crews.size, crews.exchange);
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
