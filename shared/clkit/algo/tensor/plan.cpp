#include <clkit/algo/tensor/plan.hpp>

#include <clkit/base/shape.hpp>

#include <algorithm>
#include <cmath>

namespace clkit::detail {
namespace {

struct TileSize {
  size_t m, n;
};

// Measured on an H100, in cycles. Only the ratios matter, so they serve other cards too.
constexpr double wgmma_sums_per_cycle = 32;       // in one multiprocessor, over one stage of k
constexpr double stored_sums_per_cycle = 24;      // likewise
constexpr double lines_per_cycle_for_one = 0.55;  // from the L2 cache to one multiprocessor
constexpr double lines_per_cycle_each = 0.36;     // and to each, when all of them ask
constexpr double memory_bytes_per_cycle_each = 13;
constexpr double tile_start_cycles = 400, kernel_start_cycles = 8000;

/// Two jobs that run side by side, and hinder each other a little.
double overlapped(double one, double other) { return std::max(one, other) + 0.15 * std::min(one, other); }

/// The time of one product on one device, for any size of tile.
struct Model {
  size_t processors;
  double sums_per_cycle;
  Extent extent;

  size_t tiles(TileSize tile) const {
    return divide_up(extent.m, tile.m) * divide_up(extent.n, tile.n) * extent.batch;
  }

  double cycles(TileSize tile, size_t slices) const {
    const size_t jobs = tiles(tile) * slices;
    const double sums = tile.m * tile.n, stages = std::ceil(1.0 * extent.k_bytes / (stage_bytes * slices));
    const double lines = tile.m * (extent.a_straddles ? 2 : 1) + tile.n * (extent.b_straddles ? 2 : 1);
    const double lines_per_cycle =
        std::min(lines_per_cycle_for_one, lines_per_cycle_each * processors / std::min(jobs, processors));
    const double storing = sums / stored_sums_per_cycle;
    const double one_tile =
        tile_start_cycles + stages * overlapped(sums / sums_per_cycle, lines / lines_per_cycle) + storing;

    const double reading = 1.0 * (extent.m + extent.n) * extent.batch * extent.k_bytes /
                           (memory_bytes_per_cycle_each * processors);
    // The parts of a sliced product are wider than c, and are read again by a second kernel.
    return overlapped(divide_up(jobs, processors) * one_tile, reading) +
           (slices > 1 ? kernel_start_cycles + 3 * storing : 0);
  }
};

/// A table whose rows have tiles of one size.
struct Candidate {
  TileSize tile;
  TuningTable table;
};

Candidate candidate(const char* name, const char* key, const char* file, TileSize tile,
                    const std::string& fields) {
  const std::string all_fields = concat("TILE_M=", tile.m, " TILE_N=", tile.n, " BAND=16 ", fields);
  return {tile, {concat(name, "-", tile.m, "x", tile.n), tensor_folder, {{key, file, all_fields}}}};
}

Candidate wgmma(TileSize tile, const char* fields) {
  return candidate("wgmma", "hopper", "gemm_wgmma.cl", tile, fields);
}

Candidate mma(const char* name, TileSize tile, const char* fields) {
  return candidate(name, "ampere", "gemm_mma.cl", tile, fields);
}

const std::vector<Candidate>& candidates_for(Family family, const std::string& input) {
  // Hopper's have as many stages as fit in its local memory.
  static const std::vector<Candidate> hopper = {
      wgmma({128, 256}, "GROUP=384 STAGES=4"), wgmma({128, 192}, "GROUP=384 STAGES=4"),
      wgmma({128, 128}, "GROUP=384 STAGES=6"), wgmma({64, 128}, "GROUP=256 STAGES=8"),
      wgmma({128, 64}, "GROUP=384 STAGES=8"),  wgmma({64, 64}, "GROUP=256 STAGES=12")};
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

  if (family == Family::wgmma) return hopper;
  if (family == Family::hopper_doubles) return hopper_doubles;
  return input == "DOUBLE" ? ampere_doubles : input == "SPLIT" ? ampere_split : ampere;
}

}  // namespace

Plan plan_for(const Device& device, Family family, const std::string& input, const Extent& extent) {
  const double slowness = family == Family::wgmma ? 1 : input == "DOUBLE" ? 4 : 2;
  const Model model{device.info().compute_units, wgmma_sums_per_cycle / slowness, extent};
  Plan best{};
  double least_cycles = HUGE_VAL;
  for (const Candidate& one : candidates_for(family, input)) {
    // Either k stays whole, or it is cut until every multiprocessor has a tile.
    for (const size_t slices : {size_t{1}, std::max<size_t>(model.processors / model.tiles(one.tile), 1)}) {
      const double cycles = model.cycles(one.tile, slices);
      if (cycles >= least_cycles) continue;
      best = {&one.table, slices};
      least_cycles = cycles;
    }
  }
  return best;
}

}  // namespace clkit::detail
