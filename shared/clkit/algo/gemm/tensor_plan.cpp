// A model of the tensor-core kernels' time, which chooses their tiles.

#include <clkit/algo/gemm/tensor_cores.hpp>

#include <algorithm>
#include <cmath>

namespace clkit::detail {
namespace {

// Measured on an H100, in cycles. Only the ratios matter, so they serve other cards too.
constexpr double wgmma_sums_per_cycle = 32;       // in one multiprocessor, over one stage of k
constexpr double stored_sums_per_cycle = 24;      // likewise
constexpr double lines_per_cycle_for_one = 0.55;  // from the L2 cache to one multiprocessor
constexpr double lines_per_cycle_each = 0.36;     // and to each, when all of them ask
constexpr double memory_bytes_per_cycle_each = 13;
constexpr double tile_start_cycles = 400, kernel_start_cycles = 8000;
constexpr double two_launches_cycles = 24000;  // on the host, less what any kernel needs to start
constexpr double cycles_to_add_a_slice = 20;
// For a load, which the stages in flight share. Larger inputs do not stay in the L2 cache.
constexpr double cached_wait_cycles = 1200, memory_wait_cycles = 2400, cached_bytes = 32 << 20;

/// Two jobs that run side by side, and hinder each other a little.
double overlapped(double one, double other) { return std::max(one, other) + 0.15 * std::min(one, other); }

double cycles_of(const Product& p, const Tiling& tile, size_t slices, size_t processors, double slowness) {
  const size_t jobs = p.tiles(tile.m, tile.n) * slices;
  const double k_bytes = 1.0 * p.k() * p.a.type().size, stages = std::ceil(k_bytes / (stage_bytes * slices));
  const double sums = tile.m * tile.n, storing = sums / stored_sums_per_cycle;
  const auto requests = [](const RawView& rows) { return straddles(rows) && rows.type().size < 8 ? 2 : 1; };
  const double lines = tile.m * requests(p.a) + tile.n * requests(p.b);
  const double lines_per_cycle =
      std::min(lines_per_cycle_for_one, lines_per_cycle_each * processors / std::min(jobs, processors));
  const double one_stage = overlapped(slowness * sums / wgmma_sums_per_cycle, lines / lines_per_cycle);
  const double one_tile = tile_start_cycles / tile.together + stages * one_stage + storing;

  const double bytes = k_bytes * (p.m() + p.n()) * p.batch();
  const double waiting_cycles = bytes > cached_bytes ? memory_wait_cycles : cached_wait_cycles;
  const double reading = bytes / (memory_bytes_per_cycle_each * processors);
  // The sums of a sliced product are wider than c, and are read again by a second kernel.
  const double adding = kernel_start_cycles + 3 * storing + slices * cycles_to_add_a_slice;
  // 16-bit elements at odd places pass through registers, which hold only one stage. Doubles take so long to
  // multiply that the stage in use counts too.
  const double in_flight = std::min(tile.stages - (p.a.type().size == 8 ? 0.0 : 1.0),
                                    std::min(alignment_of(p.a), alignment_of(p.b)) == 2 ? 1.5 : HUGE_VAL);
  const double waiting =
      tile.together > 1 ? divide_up(jobs, processors * tile.together) * stages * waiting_cycles / in_flight
                        : 0;
  const double cycles = overlapped(std::max(divide_up(jobs, processors) * one_tile, waiting), reading);
  return slices > 1 ? std::max(cycles + adding, two_launches_cycles) : cycles;
}

}  // namespace

Plan plan_for(const Device& device, const Product& product, const std::vector<Tiling>& tilings,
              double slowness) {
  const size_t processors = device.info().compute_units;
  Plan best{};
  double least_cycles = HUGE_VAL;
  for (const Tiling& tiling : tilings) {
    // Either k stays whole, or it is cut until every multiprocessor has a tile, or several.
    for (size_t each = 0; each <= tiling.together; each = std::max<size_t>(2 * each, 1)) {
      const size_t stages = divide_up(product.k() * product.a.type().size, stage_bytes);
      const size_t slices =
          std::clamp<size_t>(each * processors / product.tiles(tiling.m, tiling.n), 1, stages);
      const double cycles = cycles_of(product, tiling, slices, processors, slowness);
      if (cycles >= least_cycles) continue;
      best = {&tiling, slices};
      least_cycles = cycles;
    }
  }
  return best;
}

}  // namespace clkit::detail
