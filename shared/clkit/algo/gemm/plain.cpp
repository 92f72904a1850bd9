// Products by fused multiply-adds: the tuning rows, and the launch of each shape of kernel.

#include <clkit/algo/gemm/product.hpp>
#include <clkit/base/shape.hpp>
#include <clkit/runtime/workspace.hpp>
#include <clkit/tuning/tuning.hpp>

#include <algorithm>

namespace clkit::detail {
namespace {

const char* const folder = "clkit/algo/gemm/";

TuningTable with_common_rows(const char* name, std::vector<TuningRow> rows) {
  rows.insert(rows.end(),
              {{"avx512", "gemm_cpu.cl", "ROWS=12 VECTORS=2 BLOCK_K=384 BLOCK_BYTES=786432"},
               {"cpu", "gemm_cpu.cl", "ROWS=6 VECTORS=2 BLOCK_K=256 BLOCK_BYTES=196608"},

               {"mali", "gemm_mali.cl", "GROUP=64 LANES_N=8 ITEM_M=2 ITEM_N=4"},
               {"portable", "gemm_portable.cl", "GROUP=256 LANES_N=16 ITEM_M=4 ITEM_N=4 TILE_K=16"}});
  return {name, folder, rows};
}

size_t count_tiles(const Product& product, size_t tile_m, size_t tile_n) {
  return divide_up(product.m, tile_m) * divide_up(product.n, tile_n) * product.batch;
}

// RESIDENT is how many groups a multiprocessor runs at once.
const TuningTable& table_for(const Product& product, const Device& device) {
  const char* const file = "gemm_nvidia.cl";
  static const TuningTable sgemm = with_common_rows(
      "sgemm",
      {{"hopper", file,
        "GROUP=128 TILE_M=128 TILE_N=128 TILE_K=16 ITEM_M=16 ITEM_N=8 STAGES=3 SPREAD=8 RESIDENT=2"},
       {"ampere", file,
        "GROUP=128 TILE_M=128 TILE_N=128 TILE_K=8 ITEM_M=16 ITEM_N=8 STAGES=4 SPREAD=7 RESIDENT=2"},
       {"nvidia", file,
        "GROUP=128 TILE_M=128 TILE_N=128 TILE_K=8 ITEM_M=16 ITEM_N=8 STAGES=2 SPREAD=1 RESIDENT=2"}});
  static const TuningTable sgemm_few = with_common_rows(
      "sgemm-few",
      {{"hopper", file,
        "GROUP=256 TILE_M=128 TILE_N=128 TILE_K=16 ITEM_M=8 ITEM_N=8 STAGES=3 SPREAD=8 RESIDENT=1"},
       {"ampere", file,
        "GROUP=256 TILE_M=128 TILE_N=128 TILE_K=8 ITEM_M=8 ITEM_N=8 STAGES=4 SPREAD=7 RESIDENT=1"},
       {"nvidia", file,
        "GROUP=256 TILE_M=128 TILE_N=128 TILE_K=8 ITEM_M=8 ITEM_N=8 STAGES=2 SPREAD=1 RESIDENT=1"}});
  static const TuningTable sgemm_small = with_common_rows(
      "sgemm-small",
      {{"hopper", file,
        "GROUP=128 TILE_M=64 TILE_N=64 TILE_K=32 ITEM_M=8 ITEM_N=4 STAGES=3 SPREAD=8 RESIDENT=2"},
       {"ampere", file,
        "GROUP=128 TILE_M=64 TILE_N=64 TILE_K=16 ITEM_M=8 ITEM_N=4 STAGES=3 SPREAD=8 RESIDENT=2"},
       {"nvidia", file,
        "GROUP=128 TILE_M=64 TILE_N=64 TILE_K=16 ITEM_M=8 ITEM_N=4 STAGES=2 SPREAD=1 RESIDENT=2"}});
  static const TuningTable dgemm = with_common_rows(
      "dgemm", {{"nvidia", file,
                 "GROUP=128 TILE_M=64 TILE_N=64 TILE_K=8 ITEM_M=8 ITEM_N=4 STAGES=2 SPREAD=1 RESIDENT=3"}});
  if (product.a.buffer.type() == element_type<double>) return dgemm;
  if (device.traits().target != Target::nvidia) return sgemm;

  // Large tiles would be half empty, or too few and too short to keep the multiprocessors busy.
  const double tiles_each = 1.0 * count_tiles(product, 128, 128) / device.info().compute_units;
  if (std::min(product.m, product.n) <= 64 || tiles_each * product.k < 200) return sgemm_small;
  // It takes two of sgemm's groups to fill a multiprocessor, but only one of these.
  return tiles_each < 1.75 ? sgemm_few : sgemm;
}

/// Whether every 16-byte piece of a stored row of this length starts at a multiple of 16.
bool aligned(const Operand& operand, size_t row_length) {
  const size_t width = 16 / operand.buffer.type().size;
  return (operand.buffer.offset() | operand.leading | operand.stride | row_length) % width == 0;
}

Defines defines_for(const Product& product, const Device& device) {
  const ElementType type = product.a.buffer.type();
  const bool nvidia = device.traits().target == Target::nvidia;  // the others do not ask about alignment
  return {{"T", type.name()},
          {"WIDTH", 16 / type.size},
          {"LANES", device.traits().vector_bytes / type.size},
          {"TRANSPOSE_A", product.a.transposed},
          {"TRANSPOSE_B", product.b.transposed},
          {"ALIGNED_A", nvidia && product.a.transposed && aligned(product.a, product.m)},
          {"ALIGNED_B", nvidia && !product.b.transposed && aligned(product.b, product.n)}};
}

template <class... More>
Event multiply(const Queue& queue, const TunedProgram& tuned, const Range& range, const Product& product,
               const More&... more) {
  const Operand &a = product.a, &b = product.b, &c = product.c;
  return queue.run(tuned.kernel("multiply"), range, product.m, product.n, product.k, product.alpha,
                   product.beta, a.buffer.whole(), a.buffer.offset(), a.leading, a.stride,  //
                   b.buffer.whole(), b.buffer.offset(), b.leading, b.stride,                //
                   c.buffer.whole(), c.buffer.offset(), c.leading, c.stride, more...);
}

Event launch_tiles(const Queue& queue, const TunedProgram& tuned, const Product& product) {
  const size_t group = tuned["GROUP"], items_n = std::min(group, tuned["LANES_N"]);
  const size_t tiles = count_tiles(product, group / items_n * tuned["ITEM_M"], items_n * tuned["ITEM_N"]);
  return multiply(queue, tuned, Range{tiles * group}.groups(group), product);
}

Event launch_cpu(const Queue& queue, const TunedProgram& tuned, const Product& product) {
  const ElementType type = product.a.buffer.type();
  const size_t cores = queue.device().info().compute_units, rows = tuned["ROWS"], block_k = tuned["BLOCK_K"];
  const size_t columns = tuned["VECTORS"] * queue.device().traits().vector_bytes / type.size;
  const size_t widest = std::max(tuned["BLOCK_BYTES"] / (block_k * type.size) / columns, size_t{1}) * columns;

  // Large blocks pack least. They are cut, across their longer side, until each core has several.
  size_t blocks_m = 1, blocks_n = divide_up(product.n, widest);
  const auto block_m = [&] { return round_up(divide_up(product.m, blocks_m), rows); };
  const auto block_n = [&] { return round_up(divide_up(product.n, blocks_n), columns); };
  const auto blocks = [&] { return count_tiles(product, block_m(), block_n()); };
  while (blocks() < cores * (block_m() > 512 ? 4 : 1) && block_m() + block_n() > 2 * (rows + columns)) {
    (block_m() > block_n() ? blocks_m : blocks_n) *= 2;
  }

  const size_t items = std::min(cores, blocks()), line = 64 / type.size;
  const size_t scratch_for_item = round_up(block_n() * block_k + rows * (block_k + line), line);
  Workspace workspace(queue);
  const Buffer<uint32_t> tickets = workspace.keep<uint32_t>(
      "gemm tickets", 1, [&](const Buffer<uint32_t>& fresh) { queue.fill(fresh, 0); });
  return multiply(queue, tuned, Range{items}.groups(1), product, block_m(), block_n(), blocks(), tickets,
                  workspace.take(type, items * scratch_for_item), scratch_for_item);
}

Event launch_nvidia(const Queue& queue, const TunedProgram& tuned, const Product& product) {
  // Sharing costs a second launch and a trip through memory: about 8 us, or this many multiply-adds
  // of one multiprocessor. A share of fewer steps of k than `least_share` is not worth a group.
  constexpr size_t sharing_cost = 1600000, least_share = 64;

  const size_t group = tuned["GROUP"], tile_k = tuned["TILE_K"],
               tile_size = tuned["TILE_M"] * tuned["TILE_N"];
  const size_t tiles = count_tiles(product, tuned["TILE_M"], tuned["TILE_N"]),
               steps = divide_up(product.k, tile_k);
  const size_t processors = queue.device().info().compute_units, wave = processors * tuned["RESIDENT"];

  const size_t shared_tiles = tiles % wave, shared_steps = shared_tiles * steps;
  const size_t share = std::max(divide_up(shared_steps, wave), least_share / tile_k);
  const size_t sharers = divide_up(shared_steps, share);
  // Only a first wave is spread evenly. Later groups crowd onto whichever multiprocessor comes free.
  const auto crowding = [&](size_t groups) { return divide_up(tiles < wave ? groups : wave, processors); };
  const bool pays = shared_tiles > 0 && crowding(sharers) * share + sharing_cost / tile_size / tile_k <
                                            crowding(shared_tiles) * steps;
  const size_t part_elements = (sharers + shared_tiles) * tile_size;
  if (!pays || shared_steps > INT32_MAX ||
      part_elements * product.c.buffer.type().size > product.sharing_bytes) {
    return multiply(queue, tuned, Range{tiles * group}.groups(group), product, tiles, 0, 0, nullptr);
  }

  const Operand& c = product.c;
  const size_t whole_tiles = tiles - shared_tiles;
  Workspace workspace(queue);
  const RawBuffer parts = workspace.take(c.buffer.type(), part_elements);
  multiply(queue, tuned, Range{(whole_tiles + sharers) * group}.groups(group), product, whole_tiles,
           shared_steps, share, parts);
  return queue.run(tuned.kernel("add_parts"),
                   Range{shared_tiles * tile_size * c.buffer.type().size / 16}.groups(group), product.m,
                   product.n, product.k, product.alpha, product.beta, c.buffer.whole(), c.buffer.offset(),
                   c.leading, c.stride, whole_tiles, share, parts);
}

}  // namespace

Event plain_product(const Queue& queue, const Product& product) {
  const Device& device = queue.device();
  const TunedProgram& tuned = tuned_program(device, table_for(product, device), defines_for(product, device));
  if (tuned.file() == "gemm_nvidia.cl") return launch_nvidia(queue, tuned, product);
  if (tuned.file() == "gemm_cpu.cl") return launch_cpu(queue, tuned, product);
  return launch_tiles(queue, tuned, product);
}

}  // namespace clkit::detail
