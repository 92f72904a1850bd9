// Products by fused multiply-adds: the launch of each shape of kernel, and the tuning rows.

#include <clkit/algo/gemm/product.hpp>

#include <clkit/algo/reduce/reduce.hpp>

#include <algorithm>
#include <cmath>

namespace clkit::detail {
namespace {

template <class... More>
Event launch(const Queue& queue, const Kernel& kernel, const Range& range, const Product& p,
             const More&... more) {
  const ElementType input = p.a.type().size == 2 ? element_type<uint16_t> : p.a.type();
  return queue.run(kernel, range, Problem(p), p.alpha, p.beta, p.a.buffer.whole().as(input),
                   p.b.buffer.whole().as(input), p.c.buffer.whole(), more...);
}

Event launch_tiles(const Queue& queue, const TunedProgram& tuned, const Product& product) {
  const size_t items_n = std::min(tuned.group(), tuned["LANES_N"]), items_m = tuned.group() / items_n;
  const size_t tiles = product.tiles(items_m * tuned["ITEM_M"], items_n * tuned["ITEM_N"]);
  return launch(queue, tuned.kernel("multiply"), in_groups(tuned, tiles), product);
}

/// A batch of this many products, each with a slice of k, and then their sum.
Event multiply_in_slices(const Queue& queue, const Product& p, size_t slices) {
  const size_t each = p.k() / slices, sliced_k = each * slices;
  Workspace workspace(queue);
  Product parts = p.into(scratch_matrices(workspace, p.c.type(), {slices, p.m(), p.n()}, false)), rest = p;
  parts.a = p.a.sliced(2, 0, sliced_k).reshaped({p.m(), slices, each}).permuted({1, 0, 2});
  parts.b = p.b.sliced(1, 0, sliced_k).reshaped({slices, each, p.n()});
  plain_product(queue, parts);
  const RawView sums = scratch_matrices(workspace, p.c.type(), p.c.shape(), false);
  reduce(queue, parts.c, Axes{0}, sums);
  const Event done = scale_and_add(queue, p.alpha, sums, p.beta, p.c);
  rest.a = p.a.sliced(2, sliced_k, p.k()), rest.b = p.b.sliced(1, sliced_k, p.k()), rest.beta = 1;
  return sliced_k == p.k() ? done : plain_product(queue, rest);
}

Event launch_cpu(const Queue& queue, const TunedProgram& tuned, const Product& product) {
  const ElementType type = product.c.type();
  const size_t cores = queue.device().info().compute_units, rows = tuned["ROWS"], block_k = tuned["BLOCK_K"];
  const size_t columns = tuned["VECTORS"] * queue.device().traits().vector_bytes / type.size;
  const size_t widest = std::max(tuned["BLOCK_BYTES"] / (block_k * type.size) / columns, size_t{1}) * columns;

  // Blocks of a small c would be too few, and each would pack much of the same.
  constexpr size_t least_slice = 4096, longest_side = 128;
  if (const size_t slices = std::min(cores, product.k() / least_slice);
      slices > 1 && product.batch() == 1 && std::max(product.m(), product.n()) <= longest_side)
    return multiply_in_slices(queue, product, slices);

  // Large blocks pack least. They are cut, across their longer side, until each core has several.
  size_t blocks_m = 1, blocks_n = divide_up(product.n(), widest);
  const auto block_m = [&] { return round_up(divide_up(product.m(), blocks_m), rows); };
  const auto block_n = [&] { return round_up(divide_up(product.n(), blocks_n), columns); };
  const auto blocks = [&] { return product.tiles(block_m(), block_n()); };
  while (blocks() < cores * (block_m() > 512 ? 4 : 1) && block_m() + block_n() > 2 * (rows + columns)) {
    (block_m() > block_n() ? blocks_m : blocks_n) *= 2;
  }

  const size_t items = std::min(cores, blocks()), line = 64 / type.size;
  const size_t scratch_for_item = round_up(block_n() * block_k + rows * (block_k + line), line);
  Workspace workspace(queue);
  return launch(queue, tuned.kernel("multiply"), Range{items}.groups(1), product, block_m(), block_n(),
                workspace.keep_zeros("gemm tickets", 1), workspace.take(type, items * scratch_for_item),
                scratch_for_item);
}

Event launch_pipeline(const Queue& queue, const TunedProgram& tuned, const Product& product) {
  // Sharing tiles costs a second launch and a trip through memory: about 5 us, or this many multiply-adds
  // of one multiprocessor. Less of k than `least_depth` is not worth a group, and adding up a
  // group's share takes about as long as a step.
  constexpr size_t sharing_cost = 1000000, least_depth = 64;

  const ElementType type = product.a.type();
  const size_t tile_k = tuned["TILE_K"], tile_size = tuned["TILE_M"] * tuned["TILE_N"];
  const size_t tiles = product.tiles(tuned["TILE_M"], tuned["TILE_N"]),
               steps = divide_up(product.k(), tile_k);
  const size_t processors = queue.device().info().compute_units, wave = processors * tuned["RESIDENT"];

  const size_t shared_tiles = tiles % wave, whole_tiles = tiles - shared_tiles;
  const size_t shared_steps = shared_tiles * steps;
  const size_t steps_each = std::max<size_t>(
      {divide_up(shared_steps, wave), least_depth / tile_k, static_cast<size_t>(std::sqrt(steps))});
  const size_t sharers = divide_up(shared_steps, steps_each),
               partial_sums = (sharers + shared_tiles) * tile_size;
  // Only a first wave is spread evenly. Later groups crowd onto whichever multiprocessor comes free.
  const size_t side_by_side = divide_up(128, tuned.group());  // groups that do not slow each other
  const auto crowding = [&](size_t groups) {
    return std::max(divide_up(tiles < wave ? groups : wave, processors), side_by_side);
  };
  const bool pays = shared_tiles > 0 && crowding(sharers) * steps_each + sharing_cost / tile_size / tile_k <
                                            crowding(shared_tiles) * steps;
  if (!pays || shared_steps > INT32_MAX || partial_sums * type.size > product.sharing_bytes)
    return launch(queue, tuned.kernel("multiply"), in_groups(tuned, tiles), product, tiles, 0, 0, nullptr);

  Workspace workspace(queue);
  const RawBuffer partials = workspace.take(type, partial_sums);
  launch(queue, tuned.kernel("multiply"), in_groups(tuned, whole_tiles + sharers), product, whole_tiles,
         shared_steps, steps_each, partials);
  return queue.run(tuned.kernel("add_partials"),
                   Range{shared_tiles * tile_size * type.size / 16}.groups(tuned.group()), Problem(product),
                   product.alpha, product.beta, product.c.buffer.whole(), whole_tiles, steps_each, partials);
}

double large_tiles_each(const Device& device, const Product& product) {
  return 1.0 * product.tiles(128, 128) / device.info().compute_units;
}

/// Whether tiles of half this side save more idle sums than their lower speed costs.
bool mostly_empty(const Product& p, size_t side) {
  return 4.0 * p.tiles(side, side) > 1.25 * p.tiles(side / 2, side / 2);
}

/// Large tiles would be too empty, or too few and too short to keep the multiprocessors busy.
bool is_small(const Device& device, const Product& p) {
  return mostly_empty(p, 128) || large_tiles_each(device, p) * p.k() < 200;
}

/// So would small ones.
bool is_narrow(const Device& device, const Product& p) {
  return 4.0 * p.tiles(64, 64) > 1.5 * p.tiles(32, 32) ||
         p.tiles(64, 64) * p.k() < 260 * device.info().compute_units;
}

/// With so little of k, and few or empty tiles, a pipeline costs more to fill than it saves.
bool is_shallow(const Device& device, const Product& p) {
  const bool is_wide = std::min(p.m(), p.n()) > 32 && std::max(p.m(), p.n()) > 48 && p.k() >= 16;
  return p.k() <= 32 &&
         ((mostly_empty(p, 32) && !is_wide) || p.tiles(32, 32) <= 2 * device.info().compute_units);
}

template <size_t Columns>
bool is_shallow_and_thin(const Device& device, const Product& p) {
  return p.n() <= Columns && is_shallow(device, p);
}

/// So many rows share b that it is worth staging.
bool is_shallow_and_tall(const Device& device, const Product& p) {
  return p.m() >= 96 && is_shallow_and_thin<16>(device, p) &&
         p.tiles(64, 16) >= 16 * device.info().compute_units;
}

/// Many tiles, whose last 16 rows of 32 would be empty.
bool is_low(const Device& device, const Product& p) {
  const bool saves = p.m() <= 16 || (p.m() > 32 && p.m() <= 48 && p.n() > 16 && p.k() <= 64);
  return saves && p.k() >= 16 && p.tiles(16, 32) >= 16 * device.info().compute_units;
}

/// Writing c is most of the work.
bool is_outer(const Device&, const Product& p) { return p.k() < 32; }

bool is_flat(const Device&, const Product& p) { return p.m() <= 16 && p.n() >= 1024 && p.k() > 16; }

bool is_tall(const Device& device, const Product& p) {
  return p.has_hot_b() && p.tiles(64, 32) >= 4 * device.info().compute_units;
}

bool is_large(const Device& device, const Product& p) { return !is_small(device, p); }

/// It takes two groups of 128 to fill a multiprocessor, but only one of 256.
bool has_few_tiles(const Device& device, const Product& p) { return large_tiles_each(device, p) < 1.75; }

bool is_tiny(const Device&, const Product& p) { return std::max(p.m(), p.n()) <= 32; }

/// A product with little work does not repay a program of its own.
bool fits_one_vector(const Device& device, const Product& p) {
  return p.n() * p.c.type().size <= device.traits().vector_bytes && p.c.size() * p.k() >= 1 << 18;
}

using Table = KernelTable<Product>;

std::vector<Table::Row> cpu_rows(const char* name_of_thin) {
  const Table::File cpu{"gemm_cpu.cl", launch_cpu};
  const Table::Sizes thin{fits_one_vector, name_of_thin};
  return {{"avx512", cpu, "ROWS=8 VECTORS=1 BLOCK_K=384 BLOCK_BYTES=786432", thin},
          {"cpu", cpu, "ROWS=8 VECTORS=1 BLOCK_K=256 BLOCK_BYTES=196608", thin},
          {"avx512", cpu, "ROWS=12 VECTORS=2 BLOCK_K=384 BLOCK_BYTES=786432"},
          {"cpu", cpu, "ROWS=6 VECTORS=2 BLOCK_K=256 BLOCK_BYTES=196608"}};
}

Table with_common_rows(const char* name, std::vector<Table::Row> rows) {
  const Table::File portable{"gemm_portable.cl", launch_tiles};
  for (const Table::Row& row : cpu_rows("gemm-thin")) rows.push_back(row);
  rows.insert(rows.end(), {{"mali", {"gemm_mali.cl", launch_tiles}, "GROUP=64 LANES_N=8 ITEM_M=2 ITEM_N=4"},
                           {"portable", portable, "GROUP=64 LANES_N=8 ITEM_M=2 ITEM_N=2 TILE_K=8", {is_tiny}},
                           {"portable", portable, "GROUP=256 LANES_N=16 ITEM_M=4 ITEM_N=4 TILE_K=16"}});
  return {name, gemm_folder, rows};
}

// RESIDENT is how many groups a multiprocessor runs at once.
const Table& table_for(ElementType type) {
  const Table::File file{"gemm_pipeline.cl", launch_pipeline}, unstaged{"gemm_mali.cl", launch_tiles},
      staged{"gemm_portable.cl", launch_tiles};
  const Table::Sizes narrow{is_narrow, "sgemm-narrow"}, small{is_small, "sgemm-small"},
      few{has_few_tiles, "sgemm-few"};
  // clang-format off
  static const Table floats = with_common_rows("sgemm", {
      {"hopper", file, "GROUP=64 TILE_M=16 TILE_N=128 TILE_K=16 ITEM_M=4 ITEM_N=8 STAGES=3 SPREAD=8 RESIDENT=6", {is_flat, "sgemm-flat"}},
      {"hopper", unstaged, "GROUP=64 LANES_N=2 ITEM_M=2 ITEM_N=4", {is_shallow_and_thin<8>, "sgemm-thin"}},
      {"hopper", file, "GROUP=32 TILE_M=16 TILE_N=32 TILE_K=16 ITEM_M=4 ITEM_N=4 STAGES=3 SPREAD=8 RESIDENT=16", {is_low, "sgemm-low"}},
      {"hopper", staged, "GROUP=128 LANES_N=16 ITEM_M=8 ITEM_N=1 TILE_K=8", {is_shallow_and_tall, "sgemm-shallow-tall"}},
      {"hopper", unstaged, "GROUP=64 LANES_N=4 ITEM_M=2 ITEM_N=4", {is_shallow_and_thin<16>, "sgemm-slim"}},
      {"hopper", unstaged, "GROUP=64 LANES_N=8 ITEM_M=2 ITEM_N=4", {is_shallow, "sgemm-shallow"}},
      {"hopper", file, "GROUP=64 TILE_M=64 TILE_N=32 TILE_K=16 ITEM_M=8 ITEM_N=4 STAGES=3 SPREAD=8 RESIDENT=8", {is_tall, "sgemm-tall"}},
      {"hopper", file, "GROUP=64 TILE_M=32 TILE_N=64 TILE_K=8 ITEM_M=8 ITEM_N=4 STAGES=3 SPREAD=7 RESIDENT=8", {is_outer, "sgemm-outer"}},
      {"hopper", file, "GROUP=64 TILE_M=32 TILE_N=32 TILE_K=32 ITEM_M=4 ITEM_N=4 STAGES=3 SPREAD=8 RESIDENT=6", narrow},
      {"ampere", file, "GROUP=64 TILE_M=32 TILE_N=32 TILE_K=16 ITEM_M=4 ITEM_N=4 STAGES=3 SPREAD=8 RESIDENT=6", narrow},
      {"nvidia", file, "GROUP=64 TILE_M=32 TILE_N=32 TILE_K=16 ITEM_M=4 ITEM_N=4 STAGES=2 SPREAD=1 RESIDENT=6", narrow},
      {"hopper", file, "GROUP=128 TILE_M=64 TILE_N=64 TILE_K=32 ITEM_M=8 ITEM_N=4 STAGES=3 SPREAD=8 RESIDENT=2", small},
      {"ampere", file, "GROUP=128 TILE_M=64 TILE_N=64 TILE_K=16 ITEM_M=8 ITEM_N=4 STAGES=3 SPREAD=8 RESIDENT=2", small},
      {"nvidia", file, "GROUP=128 TILE_M=64 TILE_N=64 TILE_K=16 ITEM_M=8 ITEM_N=4 STAGES=2 SPREAD=1 RESIDENT=2", small},
      {"hopper", file, "GROUP=256 TILE_M=128 TILE_N=128 TILE_K=16 ITEM_M=8 ITEM_N=8 STAGES=3 SPREAD=8 RESIDENT=1", few},
      {"ampere", file, "GROUP=256 TILE_M=128 TILE_N=128 TILE_K=8 ITEM_M=8 ITEM_N=8 STAGES=4 SPREAD=7 RESIDENT=1", few},
      {"nvidia", file, "GROUP=256 TILE_M=128 TILE_N=128 TILE_K=8 ITEM_M=8 ITEM_N=8 STAGES=2 SPREAD=1 RESIDENT=1", few},
      {"hopper", file, "GROUP=128 TILE_M=128 TILE_N=128 TILE_K=16 ITEM_M=16 ITEM_N=8 STAGES=3 SPREAD=8 RESIDENT=2"},
      {"ampere", file, "GROUP=128 TILE_M=128 TILE_N=128 TILE_K=8 ITEM_M=16 ITEM_N=8 STAGES=4 SPREAD=7 RESIDENT=2"},
      {"nvidia", file, "GROUP=128 TILE_M=128 TILE_N=128 TILE_K=8 ITEM_M=16 ITEM_N=8 STAGES=2 SPREAD=1 RESIDENT=2"},
      {"intel", file, "GROUP=128 TILE_M=64 TILE_N=64 TILE_K=8 ITEM_M=4 ITEM_N=8 STAGES=2 SPREAD=1 RESIDENT=1", {is_large}},
      {"gpu", file, "GROUP=128 TILE_M=128 TILE_N=64 TILE_K=16 ITEM_M=8 ITEM_N=8 STAGES=2 SPREAD=1 RESIDENT=3", {is_large}}});
  static const Table doubles = with_common_rows("dgemm", {
      {"nvidia", file, "GROUP=128 TILE_M=64 TILE_N=64 TILE_K=8 ITEM_M=8 ITEM_N=4 STAGES=2 SPREAD=1 RESIDENT=3"}});
  // clang-format on
  static const Table narrow_inputs{"hgemm", gemm_folder, cpu_rows("hgemm-thin")};
  return type.size == 2 ? narrow_inputs : type == element_type<double> ? doubles : floats;
}

}  // namespace

Event plain_product(const Queue& queue, const Product& product) {
  const Traits& traits = queue.device().traits();
  if (1.0 * product.c.size() * product.k() > traits.longest_launch) {
    const size_t sides[] = {product.batch(), product.m(), product.n(), product.k()};
    const auto [first, second] =
        halves(product, sides[0] > 1 ? 0 : std::max_element(sides, sides + 4) - sides);
    plain_product(queue, first);
    queue.flush();  // or a driver may send both as one job
    return plain_product(queue, second);
  }

  const ElementType type = product.c.type();
  const bool transpose_a = storage_of(product.a).transposed, transpose_b = storage_of(product.b).transposed;
  // Whether stored rows of this length are whole, aligned vectors. Only the pipeline asks.
  const size_t width = 16 / type.size;
  const auto aligned = [&](const RawView& matrices, size_t length) {
    return traits.target != Target::cpu && traits.target != Target::mali && is_aligned(matrices, 16) &&
           length % width == 0;
  };
  return table_for(product.a.type())
      .run(queue, product,
           {{"T", type.name()},
            {"IS_HALF", product.a.type() == element_type<half>},
            {"IS_BFLOAT16", product.a.is_bfloat16},
            {"WIDTH", width},
            {"CLKIT_LANES", traits.vector_bytes / type.size},
            {"TRANSPOSE_A", transpose_a},
            {"TRANSPOSE_B", transpose_b},
            {"ALIGNED_A", transpose_a && aligned(product.a, product.m())},
            {"ALIGNED_B", !transpose_b && aligned(product.b, product.n())},
            {"A_HOT", traits.nvidia_sm >= 80 && product.has_hot_a()},
            {"B_HOT", traits.nvidia_sm >= 80 && product.has_hot_b()}});
}

}  // namespace clkit::detail
