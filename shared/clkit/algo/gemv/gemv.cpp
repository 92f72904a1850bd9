#include <clkit/algo/gemv/gemv.hpp>

#include <clkit/algo/arrays.hpp>
#include <clkit/runtime/workspace.hpp>
#include <clkit/tuning/tuning.hpp>

#include <algorithm>

namespace clkit::detail {
namespace {

// Sums are cut into parts until there are GROUPS_PER_UNIT groups for each compute unit.
const TuningTable table{
    "gemv",
    "clkit/algo/gemv/",
    {{"nvidia", "gemv_groups.cl", "GROUP=256 LOADS=4 COLUMN_ITEMS=32 GROUPS_PER_UNIT=4"},
     {"cpu", "gemv_cpu.cl", "ROWS=8 COLUMNS=4096 GROUPS_PER_UNIT=8"},
     {"mali", "gemv_groups.cl", "GROUP=64 LOADS=2 COLUMN_ITEMS=64 GROUPS_PER_UNIT=16"},
     {"portable", "gemv_groups.cl", "GROUP=128 LOADS=4 COLUMN_ITEMS=32 GROUPS_PER_UNIT=16"}}};

// Parts are a multiple of this long, which keeps vectors aligned and the scratch small.
constexpr size_t part_step = 64, longest_part = 1 << 30;

struct Product {
  size_t outputs, terms;
  RawBuffer a, x, y;
  GemvOptions options;
};

/// How the work is dealt out: a group makes `block` outputs, and adds up at least `least_terms` for each.
struct Share {
  size_t block, least_terms;
};

size_t vector_width(const Device& device, const Product& p) {
  const Traits& traits = device.traits();
  const size_t width = traits.vector_bytes / p.a.type().size;
  if (traits.target == Target::cpu) return width;
  const bool aligned =
      rows_are_aligned(p.a, p.options.lda, width) &&
      (p.options.transpose_a ? p.outputs % width == 0 : rows_are_aligned(p.x, p.terms, width));
  return aligned ? width : 1;
}

size_t items_for(size_t loads, size_t most) {
  size_t items = 1;
  while (items < loads && items < most) items *= 2;
  return items;
}

Share share_for(const TunedProgram& program, const Product& p, size_t width) {
  if (program.file() == "gemv_cpu.cl") {
    const size_t least_elements = 1 << 16;
    const size_t block = p.options.transpose_a
                             ? std::min(p.outputs, program["COLUMNS"])
                             : round_up(divide_up(least_elements, p.terms + 1), program["ROWS"]);
    return {block, divide_up(least_elements, block)};
  }
  const size_t group = program["GROUP"], loads = program["LOADS"];
  if (p.options.transpose_a) {
    const size_t items = items_for(p.outputs / width, std::min(program["COLUMN_ITEMS"], group));
    return {items * width, 4 * loads * group / items};
  }
  const size_t items = items_for(divide_up(p.terms / width, loads), group);
  return {group / items, 4 * loads * items * width};
}

RawBuffer ones(const Queue& queue, ElementType type, size_t count) {
  const auto filled = [&](auto one) -> RawBuffer {
    using T = decltype(one);
    return Workspace(queue).keep<T>("gemv ones " + type.name(), count,
                                    [&](const Buffer<T>& buffer) { queue.fill(buffer, one); });
  };
  return type == element_type<double> ? filled(1.0) : filled(1.0f);
}

Event multiply(const Queue& queue, const Product& p, bool may_split) {
  const Device& device = queue.device();
  const ElementType type = p.y.type();
  const size_t width = vector_width(device, p);
  const TunedProgram& program = tuned_program(device, table, {{"T", type.name()}, {"WIDTH", width}});
  const Share share = share_for(program, p, width);

  const size_t blocks = divide_up(p.outputs, share.block);
  const size_t wanted_parts =
      may_split ? program["GROUPS_PER_UNIT"] * device.info().compute_units / blocks : 1;
  const size_t even_length = divide_up(p.terms, std::max<size_t>(wanted_parts, 1));
  const size_t part_length = round_up(std::clamp(even_length, share.least_terms, longest_part), part_step);
  const size_t parts = std::max<size_t>(divide_up(p.terms, part_length), 1);

  const auto run = [&](const RawBuffer& y, double alpha, double beta) {
    const size_t group = program.file() == "gemv_cpu.cl" ? 1 : program["GROUP"];
    return queue.run(program.kernel(p.options.transpose_a ? "add_rows" : "dot_rows"),
                     Range{blocks * group, parts}.groups(group), p.a.whole(), p.a.offset(), p.options.lda,
                     p.x.whole(), p.x.offset(), y.whole(), y.offset(), p.outputs, p.terms, share.block,
                     part_length, alpha, beta);
  };
  if (parts == 1) return run(p.y, p.options.alpha, p.options.beta);

  // Each part gives a row of sums. Adding those up is a smaller product, with a vector of ones.
  Workspace workspace(queue);
  const RawBuffer sums = workspace.take(type, parts * p.outputs);
  run(sums, 1, 0);
  const GemvOptions last{p.options.alpha, p.options.beta, true, p.outputs};
  return multiply(queue, {p.outputs, parts, sums, ones(queue, type, parts), p.y, last}, false);
}

void require_matrix(const RawBuffer& a, size_t rows, size_t columns, size_t lda, const RawBuffer& y) {
  const auto refuse = [&](const std::string& cause) {
    throw Error(concat("gemv: a is stored as ", rows, " x ", columns, ", but ", cause), CL_INVALID_VALUE);
  };
  if (lda < columns) refuse(concat("lda is only ", lda));
  if (rows == 0 || columns == 0) return;
  const size_t last_row = element_count({rows - 1, lda});
  if (a.size() < columns || a.size() - columns < last_row) {
    refuse(concat("its buffer has ", a.size(), " elements, and ", last_row + columns, " are needed"));
  }
  if (lda == columns) require_apart("gemv: a and y", a.slice(0, last_row + columns), y);
}

}  // namespace

Event gemv(const Queue& queue, size_t m, size_t n, const RawBuffer& a, const RawBuffer& x, const RawBuffer& y,
           const GemvOptions& options) {
  Product product{m, options.alpha == 0 ? 0 : n, a, x, y, options};
  const size_t rows = options.transpose_a ? n : m, columns = options.transpose_a ? m : n;
  if (options.lda == 0) product.options.lda = columns;
  require_matrix(a, rows, columns, product.options.lda, y);
  require_shape("gemv: x", x, {n});
  require_shape("gemv: y", y, {m});
  require_apart("gemv: x and y", x, y);
  if (m == 0) return {};
  if (y.type() == element_type<double>) queue.device().require_fp64("gemv of doubles");
  return multiply(queue, product, true);
}

}  // namespace clkit::detail
