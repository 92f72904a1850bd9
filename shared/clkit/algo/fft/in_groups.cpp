// Fits passes to a GPU's groups, and launches fft_local.cl.

#include <clkit/algo/fft/factors.hpp>
#include <clkit/algo/fft/pass.hpp>
#include <clkit/base/shape.hpp>
#include <clkit/runtime/workspace.hpp>

#include <algorithm>
#include <deque>

namespace clkit::detail {
namespace {

// With more, the groups no longer all start at once, and their waiting costs more than a launch.
constexpr size_t bytes_for_each_unit = 20 << 10;
// A larger group leaves a work-item too few registers for the butterflies of several passes.
constexpr size_t largest_shared_group = 512;

/// As in fft_plan.h, which describes it.
struct Plan {
  size_t length = 2;
  std::vector<size_t> radices = {2};
  size_t items = 1, lines = 1;
  bool strided_in = false, strided_out = false, twisted = false, chirped = false;
  FftEnd from{}, to{};

  size_t group() const { return items * lines; }
  /// Lines start spread evenly over the banks, which hold 16 pairs of floats.
  size_t pitch() const {
    const size_t skew = !strided_in && items < 16 ? items : std::max<size_t>(16 / lines, 1);
    return round_up(length + (radices[0] % 2 == 0 ? length / radices[0] : 0), 16) + skew;
  }
};

std::vector<size_t> radices_for(const TunedProgram& row, const Plan& plan, bool is_strided) {
  const size_t length = plan.length, power_of_two = length & -length, largest = row["RADIX"];
  // A short line is still shared by several work-items, so that together they read whole sectors.
  if (!is_strided && length <= 64) return radices_of(length, std::clamp<size_t>(length / 4, 2, largest));
  if (!plan.chirped || length == power_of_two) return fewest_radices(length, largest);

  size_t outer = largest;  // apply_filter() in fft_local.cl needs the same radix at both ends
  while (outer * outer > power_of_two) outer /= 2;
  std::vector<size_t> radices = fewest_radices(length / outer / outer, largest);
  radices.insert(radices.begin(), outer);
  radices.push_back(outer);
  return radices;
}

Plan plan_for(const TunedProgram& row, const FftStep& step) {
  const auto& [axis, pass] = step;
  Plan plan;
  plan.chirped = !axis.filter.empty();
  plan.length = plan.chirped ? axis.filter.size() : pass.length;
  plan.from = axis.from, plan.to = axis.to;
  if (plan.chirped) plan.from.factors = plan.to.factors = axis.filter;
  plan.strided_in = pass.in_stride > 1;
  plan.twisted = pass.span > 1;
  plan.radices = radices_for(row, plan, pass.out_stride > 1);
  // A stage has one role, and so have the two that meet in a convolution.
  plan.strided_out = plan.radices.size() == 1 || plan.chirped ? plan.strided_in : pass.out_stride > 1;

  plan.items = plan.length / plan.radices[0];
  // A convolution of doubles wants more registers than a large group has.
  const size_t longest_shared = row["LONGEST_STRIDED"] / (plan.chirped && axis.has_doubles() ? 2 : 1);
  plan.lines = plan.strided_in && plan.length <= longest_shared ? row["STRIDED_LINES"] : 1;
  while (plan.items > 1 && plan.group() > row["LARGE_GROUP"]) plan.items = divide_up(plan.items, 2);
  while (2 * plan.group() <= row["SMALL_GROUP"]) plan.lines *= 2;
  return plan;
}

size_t largest_group(const std::vector<Plan>& plans) {
  size_t group = 0;
  for (const Plan& plan : plans) group = std::max(group, plan.group());
  return group;
}

Defines macros_for(const std::vector<Plan>& plans, const std::string& parameters, const std::string& passes) {
  std::string stages;
  std::vector<std::string> constants;
  size_t points = 0, exchange = 0;
  for (size_t number = 0; number < plans.size(); ++number) {
    const Plan& plan = plans[number];
    const Shape fields{number,
                       plan.length,
                       plan.radices.front(),
                       plan.radices.back(),
                       plan.items,
                       plan.lines,
                       plan.pitch(),
                       plan.strided_in,
                       plan.strided_out,
                       plan.twisted,
                       plan.chirped,
                       plan.from.form,
                       plan.to.form,
                       !plan.from.factors.empty(),
                       !plan.to.factors.empty()};
    constants.push_back(concat("{", join(fields, ","), "}"));
    size_t span = 1;
    for (const size_t radix : plan.radices) {
      stages += concat("STAGE(", number, ",", radix, ",", span, ")");
      span *= radix;
      points = std::max(points, divide_up(plan.length / radix, plan.items) * radix);
    }
    exchange = std::max(exchange, plan.lines * plan.pitch());
  }
  return {{"GROUP_SIZE", largest_group(plans)},
          {"POINTS", points},
          {"EXCHANGE", exchange},
          {"LAST_PASS", plans.size() - 1},
          {"PLANS", join(constants, ",")},
          {"STAGES", stages},
          {"PARAMETERS", parameters},
          {"PASSES", passes}};
}

/// A launch takes longer for each buffer, even a null one. So the kernel gets only those that it uses, once.
class Parameters {
 public:
  explicit Parameters(const RawBuffer& in) { arguments_.push_back(Argument::of(buffers_.emplace_back(in))); }

  /// Returns its name in the kernel.
  std::string add(const char* macro, const RawBuffer& buffer) {
    if (buffer.empty()) return "0";
    // Not the input, or a transform in place would need a program of its own.
    const auto known = std::find_if(buffers_.begin() + 1, buffers_.end(), [&](const RawBuffer& other) {
      return &other.allocation() == &buffer.allocation() && other.byte_offset() == buffer.byte_offset();
    });
    const std::string name = concat("buffer", known - buffers_.begin());
    return known != buffers_.end() ? name : declare(macro, name, Argument::of(buffers_.emplace_back(buffer)));
  }

  std::string declare(const char* macro, const std::string& name, const Argument& argument) {
    text_ += concat(macro, "(", name, ")");
    arguments_.push_back(argument);
    return name;
  }

  const std::string& text() const { return text_; }
  Span<const Argument> arguments() const { return {arguments_.data(), arguments_.size()}; }

 private:
  std::deque<RawBuffer> buffers_;  // which stay where the arguments point
  std::vector<Argument> arguments_;
  std::string text_;
};

Event launch(const Queue& queue, const TunedProgram& row, const FftStep* steps,
             const std::vector<Plan>& plans) {
  Parameters parameters(steps[0].axis.in.whole());
  const auto progress = plans.size() > 1 ? Workspace(queue).keep_zeros("fft turns", 16) : Buffer<uint32_t>();
  if (plans.size() > 1) parameters.declare("COUNTS", "progress", Argument::of(progress));
  std::string passes;
  size_t tiles = 0;
  for (size_t i = 0; i < plans.size(); ++i) {
    const auto& [axis, pass] = steps[i];
    const std::vector<std::string> names{parameters.add("ARRAY", axis.out.whole()),
                                         parameters.declare("WALK", concat("pass", i), Argument::of(pass)),
                                         parameters.add("TABLE", twiddles(queue, axis, {plans[i].radices})),
                                         parameters.add("TABLE", axis.first_factors()),
                                         parameters.add("TABLE", axis.last_factors())};
    passes += concat("PASS(", i, ",", join(names, ","), ")");
    tiles += divide_up(pass.lines, plans[i].lines);
  }
  const size_t group = largest_group(plans);
  const TunedProgram& program =
      compile_like(queue, row, steps[0].axis, macros_for(plans, parameters.text(), passes));
  return queue.launch(program.kernel("fft_passes"), Range{tiles * group}.groups(group),
                      parameters.arguments());
}

}  // namespace

Defines shortest_pass() { return macros_for({Plan()}, "ARRAY(out)WALK(pass)", "PASS(0,out,pass,0,0,0)"); }

bool passes_share_launches(const Device& device, size_t bytes) {
  return device.traits().groups_may_wait && bytes <= device.info().compute_units * bytes_for_each_unit;
}

Event run_in_groups(const Queue& queue, const TunedProgram& row, const std::vector<FftStep>& steps) {
  std::vector<Plan> plans;
  plans.reserve(steps.size());
  for (const FftStep& step : steps) plans.push_back(plan_for(row, step));
  const FftAxis& axis = steps[0].axis;
  const bool may_share = steps.size() > 1 && passes_share_launches(queue.device(), axis.complex_bytes());
  for (Plan& plan : plans) {
    while (may_share && plan.lines > 1 && plan.group() > largest_shared_group) plan.lines /= 2;
  }
  const size_t group = largest_group(plans), room = queue.device().traits().static_local_memory / 2;
  if (may_share && group <= largest_shared_group) {
    for (Plan& plan : plans) {
      while (2 * plan.group() <= group && 2 * plan.lines * plan.pitch() * axis.complex_type().size <= room)
        plan.lines *= 2;
    }
    return launch(queue, row, steps.data(), plans);
  }
  Event done;
  for (size_t i = 0; i < steps.size(); ++i) done = launch(queue, row, &steps[i], {plans[i]});
  return done;
}

}  // namespace clkit::detail
