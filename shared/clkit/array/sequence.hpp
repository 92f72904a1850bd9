// An Expression whose elements a kernel reads by their numbers in C order. sequence.h is the kernels' side.
#pragma once

#include <clkit/array/formula.hpp>
#include <clkit/array/staging.hpp>

namespace clkit::detail {

class Sequence {
 public:
  /// `in` has been checked, and has this shape. Its values are cast to `type`, which the kernel sees as
  /// `stored` if that is given. Arrays whose layouts are beyond a Grid get stand-ins.
  Sequence(const Device& device, Staging& staging, Expression in, const Shape& shape, ElementType type,
           ElementType stored = {});

  size_t size() const { return formula_.output().size(); }
  ElementType type() const { return formula_.stored(); }
  const Expression& expression() const { return formula_.expression(); }
  bool is_dense() const { return is_dense_; }

  template <class Table, class Job>
  Event run_row(const Queue& queue, const Table& table, const Job& job, Defines defines) const {
    defines.emplace_back("DENSE", is_dense_);
    return formula_.run_row(queue, table, job, defines);
  }

  /// Runs a kernel whose parameters are INPUT_PARAMETERS, a Grid, and the rest.
  template <class... Rest>
  Event run(const Queue& queue, const Kernel& kernel, const Range& range, const Rest&... rest) const {
    return formula_.launch(queue, kernel, range, grid_, {Argument::of(rest)...});
  }

 private:
  Formula formula_;
  Grid grid_;
  bool is_dense_;
};

}  // namespace clkit::detail
