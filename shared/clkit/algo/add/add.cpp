#include <clkit/algo/add/plan.hpp>
#include <clkit/tuning/tuning.hpp>

namespace clkit::detail {
namespace {

// A work-item of add_rows does RUN steps. add_tiles does TILE x TILE elements: with a group if it
// is STAGED in local memory, and else with a work-item.
const TuningTable& table() {
  static const TuningTable rows{"add",
                                "clkit/algo/add/",
                                {{"nvidia", "add_gpu.cl", "GROUP=256 RUN=1 TILE=64 STAGED=1"},
                                 {"mali", "add_gpu.cl", "GROUP=64 RUN=1 TILE=4 STAGED=0"},
                                 {"cpu", "add_cpu.cl", "GROUP=1 RUN=65536 TILE=64 STAGED=0"},
                                 {"portable", "add_gpu.cl", "GROUP=256 RUN=1 TILE=32 STAGED=1"}}};
  return rows;
}

/// The struct Grid of grid.h.
struct Grid {
  struct Digit {
    uint32_t base, multiplier, shift, unused;
    uint64_t steps[3];
  };

  Digit digits[most_axes];
  uint64_t offsets[3], row_strides[3], column_strides[3];
  uint32_t rank, count, rows, columns;
};

/// Division by a multiplication and a shift (Granlund and Montgomery, 1994), for numbers below 2^31.
Grid::Digit digit_of_base(uint32_t base) {
  uint32_t shift = 0;
  while ((uint64_t{1} << shift) < base) ++shift;
  const auto multiplier = static_cast<uint32_t>((((uint64_t{1} << shift) - base) << 32) / base + 1);
  return {base, multiplier, shift, 0, {}};
}

struct Launch {
  const TunedProgram& tuned;
  const char* kernel;
  size_t width, elements_in_step, groups;
  Grid grid;
};

ElementType kernel_type(ElementType type) {
  // Unsigned sums wrap around, and have the same bits as signed ones.
  return type.is_signed_integer() ? ElementType::named("u" + type.name()) : type;
}

Launch prepare(const Device& device, const AddPlan& plan, const Piece& piece) {
  const bool cpu = device.traits().target == Target::cpu;  // its loops make their own vectors
  const size_t width = !cpu && allows_vectors(piece, plan.tiled) ? 4 : 1;
  const TunedProgram& tuned =
      tuned_program(device, table(), {{"T", kernel_type(plan.buffers[0].type()).name()}, {"WIDTH", width}});

  // The kernel counts in steps: tiles, or vectors.
  const size_t step[2] = {plan.tiled ? tuned["TILE"] : width, plan.tiled ? tuned["TILE"] : 1};
  Grid grid{};
  grid.count = 1;
  for (const Axis& axis : piece.axes) {
    const size_t elements = grid.rank < 2 ? step[grid.rank] : 1;
    Grid::Digit& digit = grid.digits[grid.rank++] = digit_of_base(divide_up(axis.length, elements));
    for (size_t operand = 0; operand < 3; ++operand)
      digit.steps[operand] = uint64_t{axis.strides[operand]} * elements;
    grid.count *= digit.base;
  }
  const Axis &across = piece.axes[0], &down = piece.axes[plan.tiled ? 1 : 0];
  grid.columns = across.length;
  grid.rows = down.length;
  for (size_t operand = 0; operand < 3; ++operand) {
    grid.offsets[operand] = piece.offsets[operand];
    grid.column_strides[operand] = across.strides[operand];
    grid.row_strides[operand] = down.strides[operand];
  }

  const size_t steps_in_group = !plan.tiled       ? tuned["GROUP"] * tuned["RUN"]
                                : tuned["STAGED"] ? 1
                                                  : tuned["GROUP"];
  return {tuned,
          plan.tiled ? "add_tiles" : "add_rows",
          width,
          step[0] * step[1],
          divide_up(grid.count, steps_in_group),
          grid};
}

bool is_empty(const RawView& a, const RawView& b, const RawView& c) {
  for (const RawView* input : {&a, &b})
    input->layout.broadcast_to(c.layout.shape);  // wrong shapes fail even so
  return element_count(c.layout.shape) == 0;
}

}  // namespace

Event add(const Queue& queue, const RawView& a, const RawView& b, const RawView& c) {
  if (is_empty(a, b, c)) return {};
  if (c.buffer.type() == element_type<double>) queue.device().require_fp64("add of doubles");
  const AddPlan plan = plan_add(a, b, c);
  const ElementType type = kernel_type(c.buffer.type());

  Event last;
  for (const Piece& piece : cut_for_launch(plan.whole)) {
    const Launch launch = prepare(queue.device(), plan, piece);
    const size_t group = launch.tuned["GROUP"];
    last =
        queue.run(launch.tuned.kernel(launch.kernel), Range{launch.groups * group}.groups(group),
                  plan.buffers[0].as(type), plan.buffers[1].as(type), plan.buffers[2].as(type), launch.grid);
  }
  return last;
}

std::string explain_add(const Device& device, const RawView& a, const RawView& b, const RawView& c) {
  if (is_empty(a, b, c)) return "The result is empty, so nothing is launched.";
  const AddPlan plan = plan_add(a, b, c);
  const std::vector<Piece> pieces = cut_for_launch(plan.whole);
  const Launch launch = prepare(device, plan, pieces[0]);
  const size_t group = launch.tuned["GROUP"], tile = launch.tuned["TILE"],
               units = device.info().compute_units;

  std::string text = concat("1. Axes. The ", c.layout.shape.size(), " axes of ", describe(c.layout.shape),
                            " merge into ", plan.whole.axes.size(), ", innermost first:\n");
  for (const Axis& axis : plan.whole.axes) {
    text += format("     length %-12zu strides %s\n", axis.length, join(axis.strides).c_str());
  }
  text += plan.tiled ? concat("2. Kernel. An input runs across the output's rows, so a step is a tile of ",
                              tile, " x ", tile, ".\n")
                     : "2. Kernel. The rows are walked in the output's order, with no tiles.\n";
  text += launch.tuned.file() == "add_cpu.cl" ? "3. Width. The work-item's loop uses the CPU's vectors.\n"
          : launch.width == 4
              ? "3. Width. Lengths, strides and offsets divide by 4, so each access is a vector of 4.\n"
              : "3. Width. A length, stride or offset does not divide by 4, so accesses are scalar.\n";
  text += concat("4. Group. ", group, " of at most ", device.info().max_group_size,
                 " work-items, from the tuning row for this device.\n");
  text += concat("5. Grid. ", pieces[0].size(), " elements make ", launch.grid.count, " steps of up to ",
                 launch.elements_in_step, ", in ", launch.groups,
                 " groups: ", format("%.1f", 1.0 * launch.groups / units), " for each of the ", units,
                 " compute units.");
  if (pieces.size() > 1) text += concat("\n   That is the first of ", pieces.size(), " launches.");
  return text;
}

}  // namespace clkit::detail
