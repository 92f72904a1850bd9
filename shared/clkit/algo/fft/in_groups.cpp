// Fits passes to a GPU's groups, and launches fft_local.cl.

#include <clkit/algo/fft/factors.hpp>
#include <clkit/algo/fft/pass.hpp>
#include <clkit/base/shape.hpp>
#include <clkit/runtime/workspace.hpp>

#include <algorithm>

namespace clkit::detail {
namespace {

// With more, the groups no longer all start at once, and their waiting costs more than a launch.
constexpr size_t bytes_for_each_unit = 20 << 10;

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

Defines macros_for(const std::vector<Plan>& plans) {
  std::string passes, stages;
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
    passes += concat("PASS(", number, ")");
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
          {"PASSES", passes},
          {"PLANS", join(constants, ",")},
          {"STAGES", stages}};
}

Event launch(const Queue& queue, const TunedProgram& row, const FftStep* steps,
             const std::vector<Plan>& plans) {
  std::vector<RawBuffer> buffers;
  buffers.reserve(2 + 4 * plans.size());  // so that they stay where the arguments point
  std::vector<Argument> arguments;
  const auto add = [&](const RawBuffer& buffer) {
    arguments.push_back(Argument::of(buffers.emplace_back(buffer)));
  };
  add(plans.size() > 1 ? Workspace(queue).keep_zeros("fft turns", 16) : Buffer<uint32_t>());
  add(steps[0].axis.in.whole());
  size_t tiles = 0;
  for (size_t i = 0; i < plans.size(); ++i) {
    const auto& [axis, pass] = steps[i];
    add(axis.out.whole());
    arguments.push_back(Argument::of(pass));
    add(twiddles(queue, axis, {plans[i].radices})), add(axis.first_factors()), add(axis.last_factors());
    tiles += divide_up(pass.lines, plans[i].lines);
  }
  const size_t group = largest_group(plans);
  return queue.launch(compile_like(queue, row, steps[0].axis, macros_for(plans)).kernel("fft_passes"),
                      Range{tiles * group}.groups(group), {arguments.data(), arguments.size()});
}

}  // namespace

Defines shortest_pass() { return macros_for({Plan()}); }

bool passes_share_launches(const Device& device, size_t bytes) {
  return device.traits().groups_may_wait && bytes <= device.info().compute_units * bytes_for_each_unit;
}

Event run_in_groups(const Queue& queue, const TunedProgram& row, const std::vector<FftStep>& steps) {
  std::vector<Plan> plans;
  plans.reserve(steps.size());
  for (const FftStep& step : steps) plans.push_back(plan_for(row, step));
  const FftAxis& axis = steps[0].axis;
  const size_t group = largest_group(plans), room = queue.device().traits().static_local_memory / 2;
  // A larger group leaves a work-item too few registers for some butterflies.
  if (steps.size() > 1 && group <= 512 && passes_share_launches(queue.device(), axis.complex_bytes())) {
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
