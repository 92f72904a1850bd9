#include <clkit/algo/search/search.hpp>

#include <clkit/array/sequence.hpp>

namespace clkit {
namespace detail {
namespace {

struct Job {
  Sequence values;
  RawBuffer keys, indices;
  Side side;
};

Event bisect(const Queue& queue, const TunedProgram& program, const Job& job) {
  const size_t n = job.values.size();
  return job.values.run(
      queue, program.kernel("search"),
      in_groups(program, divide_up(n, program.group() * program["ITEMS"] * program["ROUNDS"])), n,
      job.keys.whole(), job.keys.offset(), job.keys.size(), job.side == Side::right, job.indices.whole(),
      job.indices.offset());
}

using Table = KernelTable<Job>;

const Table::File bisection{"search_sorted.cl", bisect};
const Table table{"search",
                  "clkit/algo/search/",
                  {{"cpu", bisection, "GROUP=1 ITEMS=8 ROUNDS=256"},
                   {"portable", bisection, "GROUP=256 ITEMS=2 ROUNDS=1"}}};

}  // namespace
}  // namespace detail

Event search_sorted(const Queue& queue, const RawView& keys, const Expression& values, const RawView& indices,
                    Side side) {
  detail::Checks checks(queue.device(), "search_sorted");
  checks.require_wide_number("keys", keys);
  checks.require_arithmetic(keys.type());
  if (keys.rank() != 1)
    checks.refuse(concat("keys has the shape ", describe(keys.shape()), ", but needs one axis"));
  if (values.as_array()) checks.require_type("values", *values.as_array(), {keys.type()});
  checks.require_indices("indices", indices, keys.size());
  Shape shape = shape_of(checks, values);
  if (shape.empty()) shape = indices.shape();  // an expression of numbers and the index
  checks.reads("keys", keys);
  const Expression inputs = checked(checks, values, shape);
  const RawView output = checks.writes("indices", indices, shape);
  if (output.size() == 0) return {};

  detail::Staging staging(queue);
  const detail::Job job{{queue.device(), staging, inputs, shape, keys.type()},
                        staging.input(keys),
                        staging.output(output),
                        side};
  return staging.finish(
      job.values.run_row(queue, detail::table, job, {{"INDEX_TYPE", indices.type().name()}}));
}

}  // namespace clkit
