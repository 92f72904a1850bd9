// An Expression as a kernel takes it. formula.h is the kernels' side.
#pragma once

#include <clkit/array/checks.hpp>
#include <clkit/array/expression.hpp>
#include <clkit/array/grid.hpp>
#include <clkit/tuning/kernel_table.hpp>

namespace clkit::detail {

/// The shape that the expression's arrays broadcast to.
Shape shape_of(const Checks& checks, const Expression& expression);

/// Checks the expression's names and types, notes its arrays as inputs, and broadcasts them to `shape`.
Expression checked(Checks& checks, Expression expression, const Shape& shape);

class Formula {
 public:
  /// The arrays of `expression` have the shape of `output`, in which a reduced axis has a stride of 0. The
  /// kernel sees the output's elements as `stored`, which is as large.
  Formula(const Device& device, Expression expression, RawView output, ElementType stored);

  const Expression& expression() const { return expression_; }
  const RawView& output() const { return output_; }
  /// In the order of their slots.
  const std::vector<RawView>& arrays() const { return arrays_; }
  /// The slot of the array that reaches furthest, whose order a kernel should follow.
  size_t lead_slot() const;
  /// The elements of each vector: as many of the largest as suit the device.
  size_t lanes() const { return lanes_; }

  Place start() const;
  /// One for each of the output's.
  std::vector<Axis> axes() const;

  /// The table's row for this job, compiled around the formula. A mistake in it is shown in its text.
  template <class Table, class Job>
  typename Table::Choice compile(const Table& table, const Job& job, Defines defines = {}) const try {
    add_defines(defines);
    return table.choose(device_, job, defines);
  } catch (const Error& failure) {
    if (failure.code() == CL_BUILD_PROGRAM_FAILURE) look_for_mistake();
    throw;
  }

  /// Runs a kernel whose parameters are INPUT_PARAMETERS, the whole of `out`, the grid, and the rest.
  template <class... Rest>
  Event run(const Queue& queue, const TunedProgram& program, const char* kernel, const RawBuffer& out,
            const Grid& grid, const Rest&... rest) const {
    return launch(queue, program.kernel(kernel), program.group(), out, grid, {Argument::of(rest)...});
  }

 private:
  void add_defines(Defines& defines) const;
  void look_for_mistake() const;
  Event launch(const Queue& queue, const Kernel& kernel, size_t group, const RawBuffer& out, const Grid& grid,
               std::initializer_list<Argument> rest) const;

  Device device_;
  Expression expression_;
  RawView output_;
  ElementType stored_;
  std::vector<RawView> arrays_;
  size_t lanes_;
  bool has_index_;
};

}  // namespace clkit::detail
