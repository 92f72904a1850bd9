#include <clkit/algo/transpose/transpose.hpp>

#include <clkit/algo/arrays.hpp>
#include <clkit/tuning/tuning.hpp>

#include <algorithm>

namespace clkit::detail {
namespace {

// TILE is the side of the square that a group of transpose_tiles.cl moves, or a work-item of
// transpose_blocks.cl. It is a multiple of the vectors' width.
const TuningTable small_elements{"transpose",
                                 "clkit/algo/transpose/",
                                 {{"nvidia", "transpose_tiles.cl", "GROUP=512 TILE=64"},
                                  {"cpu", "transpose_blocks.cl", "GROUP=1 TILE=128"},
                                  {"portable", "transpose_tiles.cl", "GROUP=256 TILE=32"}}};
const TuningTable large_elements{"transpose-wide",
                                 "clkit/algo/transpose/",
                                 {{"cpu", "transpose_blocks.cl", "GROUP=1 TILE=32"},

                                  {"portable", "transpose_tiles.cl", "GROUP=256 TILE=32"}}};
const TuningTable mali_blocks{
    "transpose-mali", "clkit/algo/transpose/", {{"mali", "transpose_mali.cl", "GROUP=64"}}};
// A matrix this narrow would leave most of a GPU's tile empty.
constexpr size_t narrow_side = 8;
const TuningTable narrow_matrices{
    "transpose-narrow", "clkit/algo/transpose/", {{"portable", "transpose_blocks.cl", "GROUP=128 TILE=4"}}};

/// The elements' bits are only moved, so their size is all that matters.
ElementType bits_of(const RawBuffer& buffer) {
  switch (buffer.type().size) {
    case 1: return element_type<uint8_t>;
    case 2: return element_type<uint16_t>;
    case 4: return element_type<uint32_t>;
    case 8: return element_type<uint64_t>;
    default: return element_type<uint4>;
  }
}

struct Method {
  const TuningTable* table;
  size_t width;  // of its vectors, in elements
};

Method method_for(const Device& device, size_t rows, size_t columns, const RawBuffer& in,
                  const RawBuffer& out) {
  const Traits& traits = device.traits();
  const size_t size = in.type().size, cache_line = 64;
  const TuningTable* usual = size <= 4 ? &small_elements : &large_elements;
  if (traits.target == Target::cpu) return {usual, size == 16 ? 1 : std::min<size_t>(cache_line / size, 16)};

  const size_t width = 16 / size;
  if (traits.target == Target::mali && std::max(in.whole().size(), out.whole().size()) <= INT32_MAX) {
    return {&mali_blocks, std::min<size_t>(width, 4)};
  }
  if (std::min(rows, columns) <= narrow_side) return {&narrow_matrices, 1};
  return {usual, rows_are_aligned(in, columns, width) && rows_are_aligned(out, rows, width) ? width : 1};
}

Range range_for(const TunedProgram& program, size_t width, size_t rows, size_t columns, size_t batch) {
  const size_t group = program["GROUP"];
  const size_t tile = program.file() == "transpose_mali.cl" ? width : program["TILE"];
  const size_t across = divide_up(columns, tile), down = divide_up(rows, tile);
  if (program.file() == "transpose_tiles.cl") return Range{down * group, across, batch}.groups(group);

  // A group as square as the matrix allows uses whole cache lines on both sides.
  size_t group_across = 1;
  while (group_across < std::min(across, group) && group_across * std::min(group_across, down) < group) {
    group_across *= 2;
  }
  return cover(across, down, batch).groups(group_across, group / group_across);
}

}  // namespace

Event transpose(const Queue& queue, size_t rows, size_t columns, const RawBuffer& in, const RawBuffer& out,
                size_t batch) {
  require_shape("transpose: in", in, {batch, rows, columns});
  require_shape("transpose: out", out, {batch, columns, rows});
  require_apart("transpose: in and out", in, out);
  if (in.empty()) return {};
  if (rows == 1 || columns == 1) return queue.copy(Buffer<uint8_t>(in), Buffer<uint8_t>(out));

  const Method method = method_for(queue.device(), rows, columns, in, out);
  const TunedProgram& program =
      tuned_program(queue.device(), *method.table, {{"T", bits_of(in).name()}, {"WIDTH", method.width}});
  const RawBuffer from = in.as(bits_of(in)), to = out.as(bits_of(out));
  return queue.run(program.kernel("transpose"), range_for(program, method.width, rows, columns, batch),
                   from.whole(), from.offset(), to.whole(), to.offset(), rows, columns);
}

}  // namespace clkit::detail
