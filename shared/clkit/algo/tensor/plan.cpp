#include <clkit/algo/tensor/plan.hpp>

#include <clkit/base/shape.hpp>

#include <algorithm>
#include <cmath>

namespace clkit::detail {
namespace {

struct TileSize {
  size_t m, n;
};

struct Estimate {
  size_t slices;
  double cycles;
};

// A multiprocessor of an H100, roughly. Only the ratios matter, and they hold for mma.sync too.
constexpr double sums_for_each_cycle = 32;  // of one stage of k
constexpr double loaded_bytes_for_each_cycle = 50, stored_sums_for_each_cycle = 24;
constexpr double cycles_to_start_tile = 400, cycles_to_start_kernel = 6000;

Estimate estimate(size_t processors, TileSize tile, const Extent& extent, size_t slices) {
  const double sums = tile.m * tile.n, stages = divide_up(extent.k_bytes, stage_bytes * slices);
  const double stage_cycles =
      std::max(sums / sums_for_each_cycle, (tile.m + tile.n) * stage_bytes / loaded_bytes_for_each_cycle);
  const double tile_cycles = cycles_to_start_tile + stages * stage_cycles + sums / stored_sums_for_each_cycle;
  const size_t tiles = divide_up(extent.m, tile.m) * divide_up(extent.n, tile.n) * extent.batch * slices;
  const double adding_cycles = slices > 1 ? cycles_to_start_kernel + sums / stored_sums_for_each_cycle : 0;
  return {slices, divide_up(tiles, processors) * tile_cycles + adding_cycles};
}

/// The better of leaving k whole, and cutting it until every multiprocessor has a tile.
Estimate best_estimate(const Device& device, TileSize tile, const Extent& extent) {
  const size_t processors = device.info().compute_units;
  const size_t tiles = divide_up(extent.m, tile.m) * divide_up(extent.n, tile.n) * extent.batch;
  const Estimate whole = estimate(processors, tile, extent, 1);
  const Estimate cut = estimate(processors, tile, extent, std::max<size_t>(processors / tiles, 1));
  return cut.cycles < whole.cycles ? cut : whole;
}

/// A table whose rows have tiles of one size.
struct Candidate {
  TileSize tile;
  TuningTable table;
};

Candidate candidate(const char* family, const char* key, const char* file, TileSize tile,
                    const std::string& fields) {
  const std::string all_fields = concat("TILE_M=", tile.m, " TILE_N=", tile.n, " BAND=16 ", fields);
  return {tile, {concat(family, "-", tile.m, "x", tile.n), tensor_folder, {{key, file, all_fields}}}};
}

Candidate wgmma(TileSize tile, const char* fields) {
  return candidate("wgmma", "hopper", "gemm_wgmma.cl", tile, fields);
}

Candidate mma(const char* family, TileSize tile, const char* fields) {
  return candidate(family, "ampere", "gemm_mma.cl", tile, fields);
}

const std::vector<Candidate>& candidates_for(const Device& device, Instruction instruction,
                                             const std::string& input) {
  // Hopper's have as many stages as fit in its local memory.
  static const std::vector<Candidate> hopper = {
      wgmma({128, 256}, "GROUP=384 STAGES=4"), wgmma({128, 192}, "GROUP=384 STAGES=4"),
      wgmma({128, 128}, "GROUP=384 STAGES=6"), wgmma({128, 64}, "GROUP=384 STAGES=8"),
      wgmma({64, 128}, "GROUP=256 STAGES=8"),  wgmma({64, 64}, "GROUP=256 STAGES=12")};
  static const std::vector<Candidate> hopper_doubles = {
      mma("hopper-double", {128, 128}, "GROUP=256 WARP_M=64 WARP_N=32 STAGE_BYTES=128 STAGES=4"),
      mma("hopper-double", {64, 64}, "GROUP=128 WARP_M=32 WARP_N=32 STAGE_BYTES=128 STAGES=3")};

  // These stay within the 48 KiB that the driver promises.
  static const std::vector<Candidate> ampere = {
      mma("mma", {128, 128}, "GROUP=128 WARP_M=64 WARP_N=64 STAGE_BYTES=64 STAGES=2"),
      mma("mma", {64, 64}, "GROUP=128 WARP_M=32 WARP_N=32 STAGE_BYTES=64 STAGES=4")};
  static const std::vector<Candidate> ampere_split = {
      mma("mma-split", {96, 64}, "GROUP=128 WARP_M=48 WARP_N=32 STAGE_BYTES=128 STAGES=2")};
  static const std::vector<Candidate> ampere_doubles = {
      mma("mma-double", {64, 64}, "GROUP=128 WARP_M=32 WARP_N=32 STAGE_BYTES=64 STAGES=3")};

  if (instruction == Instruction::wgmma) return hopper;
  if (input == "DOUBLE") return device.traits().nvidia_sm == 90 ? hopper_doubles : ampere_doubles;
  return input == "SPLIT" ? ampere_split : ampere;
}

}  // namespace

Plan plan_for(const Device& device, Instruction instruction, const std::string& input, const Extent& extent) {
  Plan best{};
  double least_cycles = HUGE_VAL;
  for (const Candidate& one : candidates_for(device, instruction, input)) {
    const Estimate expected = best_estimate(device, one.tile, extent);
    if (expected.cycles >= least_cycles) continue;
    best = {&one.table, expected.slices};
    least_cycles = expected.cycles;
  }
  return best;
}

}  // namespace clkit::detail
