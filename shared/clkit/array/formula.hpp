// An Expression as a kernel takes it. formula.h is the kernels' side.
#pragma once

#include <clkit/array/checks.hpp>
#include <clkit/array/expression.hpp>
#include <clkit/array/grid.hpp>
#include <clkit/array/mistakes.hpp>
#include <clkit/tuning/kernel_table.hpp>

namespace clkit::detail {

/// The shape that the expression's arrays broadcast to.
Shape shape_of(const Checks& checks, const Expression& expression);

/// Checks the expression's names and types, notes its arrays as inputs, and broadcasts them to `shape`.
Expression checked(Checks& checks, Expression expression, const Shape& shape);

/// Whether it holds half or bfloat16, which an expression sees as float.
bool is_narrow_float(const RawView& array);
/// Whether the text uses `i`, and no operand has that name.
bool uses_index(const Expression& expression);

/// The type in which the text sees an operand.
std::string type_in_text(const Operand& operand);

/// OpenCL C that makes an element of this array of a `value`.
std::string encoding_of(const RawView& array, const std::string& value);

/// What a kernel makes of the text's `value`, where that is not an element of the output.
struct Encoding {
  std::string text;
  unsigned components = 1;               // of the value; 0 if the expression is statements, and has none
  std::vector<size_t> position_steps{};  // along each axis, of a `clkit_position` that `text` may use
};

class Formula {
 public:
  /// The arrays of `expression` have the shape of `output`, in which a reduced axis has a stride of 0. The
  /// kernel sees its values as `stored`.
  Formula(const Device& device, Expression expression, RawView output, ElementType stored,
          std::optional<Encoding> encoding = {});

  /// Says that a slot of its places will point into this buffer too.
  void reaches(const RawBuffer& buffer);

  ElementType stored() const { return stored_; }
  /// Whether the values stay floats, and the kernel rounds what it makes of them to the output's 16 bits.
  bool is_rounded_last() const { return stored_ == element_type<float> && is_narrow_float(output_); }
  const Expression& expression() const { return expression_; }
  const RawView& output() const { return output_; }
  /// In the order of their slots.
  const std::vector<RawView>& arrays() const { return arrays_; }
  /// The slot of the array that reaches furthest, whose order a kernel should follow.
  size_t lead_slot() const;
  const Device& device() const { return device_; }
  /// The elements of each vector: as many of the largest as suit the device.
  size_t lanes() const { return lanes_; }
  void limit_lanes(size_t most) {
    while (lanes_ > most) lanes_ /= 2;
  }
  /// On a GPU, 32-bit places make a job quicker to locate, but each further address dearer.
  void prefer_narrow_places() { prefers_narrow_places_ = device_.traits().target != Target::cpu; }

  Place start() const;
  /// One for each of the output's.
  std::vector<Axis> axes() const;

  /// The table's row for this job, compiled around the formula. A mistake in it is shown in its text.
  template <class Table, class Job>
  typename Table::Choice compile(const Table& table, const Job& job, Defines defines = {}) const try {
    add_defines(defines);
    return table.choose(device_, job, defines);
  } catch (const Error& failure) {
    if (failure.code() == CL_BUILD_PROGRAM_FAILURE)
      look_for_mistake(device_, expression_, components(), encoding_ ? "" : type_in_text({"", output_}));
    throw;
  }

  /// Compiles and launches that row, or the next if the driver refuses it.
  template <class Table, class Job, class... Rest>
  Event run_row(const Queue& queue, const Table& table, const Job& job, const Defines& defines,
                const Rest&... rest) const {
    return with_fallback(queue, [&] {
      const typename Table::Choice choice = compile(table, job, defines);
      return choice.launcher(queue, choice.program, job, rest...);
    });
  }

  /// Runs a kernel whose parameters are INPUT_PARAMETERS, the grid, and the rest.
  template <class... Rest>
  Event run(const Queue& queue, const TunedProgram& program, const char* kernel, const Grid& grid,
            const Rest&... rest) const {
    if (grid.is_one_launch()) {
      return launch(queue, program.kernel(kernel), cover(grid.work_items()).groups(program.group()), grid,
                    {Argument::of(rest)...});
    }
    Event last;
    for (const Grid& part : grid.launches()) last = run(queue, program, kernel, part, rest...);
    return last;
  }

  /// The same in one launch, over a range of the caller's.
  Event launch(const Queue& queue, const Kernel& kernel, const Range& range, const Grid& grid,
               std::initializer_list<Argument> rest) const;

  /// The output's whole buffer, as the kernel sees it.
  RawBuffer stored_output() const { return output_.buffer.whole().as(stored_); }

 private:
  bool has_narrow_places() const { return fits_narrow_places_ && prefers_narrow_places_; }
  void add_defines(Defines& defines) const;
  unsigned components() const { return encoding_ ? encoding_->components : output_.type().width; }
  bool has_positions() const { return encoding_ && !encoding_->position_steps.empty(); }

  Device device_;
  Expression expression_;
  RawView output_;
  ElementType stored_;
  std::optional<Encoding> encoding_;
  std::vector<RawView> arrays_;
  size_t lanes_;
  bool has_index_, fits_narrow_places_, prefers_narrow_places_;
};

}  // namespace clkit::detail
