// The families of tensor-core kernels: their rows, and their launch.

#include <clkit/algo/gemm/tensor_cores.hpp>

#include <algorithm>
#include <atomic>

namespace clkit::detail {
namespace {

/// The name in strips.h of a view's elements.
const char* format_of(const RawView& view) {
  if (view.type().size == 2) return view.is_bfloat16 ? "BFLOAT16" : "HALF";
  return view.type() == element_type<float> ? "FLOAT" : "DOUBLE";
}

template <class... More>
Event launch(const Queue& queue, const TunedProgram& tuned, size_t groups, const Problem& problem,
             const Product& p, const More&... more) {
  const auto bytes = [](const RawView& view) { return view.buffer.whole().as(element_type<uint8_t>); };
  return queue.run(tuned.kernel("multiply"), in_groups(tuned, groups), problem, p.alpha, p.beta, bytes(p.a),
                   bytes(p.b), bytes(p.c), more...);
}

Event launch_wgmma(const Queue& queue, const TunedProgram& tuned, size_t tiles, const Problem& problem,
                   const Product& product) {
  constexpr size_t maps_for_group = 3, map_bytes = 128;
  const size_t groups = std::min(tiles, queue.device().info().compute_units);
  Workspace workspace(queue);
  return launch(queue, tuned, groups, problem, product,
                workspace.take<uint8_t>(groups * maps_for_group * map_bytes));
}

struct File {
  const char* name;
  decltype(&launch_wgmma) launcher;
  bool stores_in_bulk;   // if the rows of c are aligned
  bool reads_any_input;  // an unaligned one, and a b of tf32 that has a row for each k
};
const File wgmma{"gemm_wgmma.cl", launch_wgmma, true, false}, mma{"gemm_mma.cl", launch<>, false, true};

struct TileRow {
  size_t m, n;
  const char* fields;
  size_t together = 1;
};

/// Rows of one file that differ in their tiles. Each is a table of its own, such as "wgmma-128x256".
struct Family {
  Family(const char* name, const char* row_key, const File& kernels,
         bool (*inputs)(const Device&, const Product&), double times_slower, const std::vector<TileRow>& rows)
      : key(row_key), file(kernels), serves(inputs), slowness(times_slower) {
    for (const auto& [m, n, fields, together] : rows) {
      const TuningRow row{key, file.name, concat("TILE_M=", m, " TILE_N=", n, " BAND=16 ", fields)};
      const size_t stages = std::stoul(row.fields.substr(row.fields.rfind("STAGES=") + 7));
      tilings.push_back({m, n, together, stages, {concat(name, "-", m, "x", n), gemm_folder, {row}}});
    }
  }

  const char* key;
  File file;
  bool (*serves)(const Device&, const Product&);
  double slowness;
  std::vector<Tiling> tilings;
  std::atomic<bool> refused = false;  // by the driver, which all NVIDIA devices share
};

bool is_double(const Device&, const Product& product) { return product.a.type() == element_type<double>; }
bool is_not_double(const Device& device, const Product& product) { return !is_double(device, product); }
bool is_split(const Device&, const Product& product) { return product.is_split(); }
/// While each multiprocessor has only one tile of doubles, its empty part costs nothing.
bool is_thin(const Device& device, const Product& product) {
  return std::min(product.m(), product.n()) <= 16 &&
         (is_not_double(device, product) || product.tiles(32, 32) > device.info().compute_units);
}
bool is_thin_and_shallow(const Device& device, const Product& product) {
  return is_thin(device, product) && product.k() * product.a.type().size <= stage_bytes / 2;
}
bool is_narrow(const Device& device, const Product& product) {
  return is_not_double(device, product) && !product.is_split() && std::min(product.m(), product.n()) <= 32;
}
bool is_narrow_and_shallow(const Device& device, const Product& product) {
  return is_narrow(device, product) && product.k() * product.a.type().size <= stage_bytes;
}
bool is_narrow_and_straddling(const Device& device, const Product& product) {
  return is_narrow(device, product) && std::max(product.m(), product.n()) > 32 &&
         straddles(product.m() > product.n() ? product.a : product.b);
}
bool is_slight(const Device& device, const Product& product) {
  const bool must_turn = product.a.type() == element_type<float> && storage_of(product.a).transposed &&
                         !storage_of(product.b).transposed;
  // Wider tiles write fewer parts of sectors.
  const double gain = product.n() > 128 && !is_aligned(product.c, sector_bytes) ? 2.0 * product.c.size() : 0;
  return is_not_double(device, product) && !product.is_split() &&
         (std::max(product.m(), product.n()) <= 32 ||
          ((must_turn || !is_aligned(product)) && reads_in_place(device, product, gain)));
}

/// The first is used that has one of the device's keys, serves the product, and that the driver builds.
/// Hopper's have as many stages as fit in its local memory. Ampere's stay within the promised 48 KiB.
auto& families() {
  // clang-format off
  static Family all[] = {
      {"mma-shallow", "ampere", mma, is_thin_and_shallow, 2, {
          {16, 16, "GROUP=32 WARP_M=16 WARP_N=16 STAGE_BYTES=64 STAGES=2", 16},
          {64, 16, "GROUP=64 WARP_M=32 WARP_N=16 STAGE_BYTES=64 STAGES=2", 16},
          {16, 64, "GROUP=64 WARP_M=16 WARP_N=32 STAGE_BYTES=64 STAGES=2", 16}}},
      {"mma-thin", "ampere", mma, is_thin, 2, {
          {64, 16, "GROUP=128 WARP_M=16 WARP_N=16 STAGE_BYTES=128 STAGES=3", 6},
          {16, 64, "GROUP=128 WARP_M=16 WARP_N=16 STAGE_BYTES=128 STAGES=3", 6},
          {16, 16, "GROUP=32 WARP_M=16 WARP_N=16 STAGE_BYTES=128 STAGES=2", 16}}},
      {"mma-narrow", "ampere", mma, is_narrow_and_shallow, 2, {
          {32, 32, "GROUP=32 WARP_M=32 WARP_N=32 STAGE_BYTES=64 STAGES=2", 16},
          {64, 32, "GROUP=64 WARP_M=32 WARP_N=32 STAGE_BYTES=64 STAGES=2", 12},
          {32, 64, "GROUP=64 WARP_M=32 WARP_N=32 STAGE_BYTES=64 STAGES=2", 12}}},
      {"mma-straddling", "ampere", mma, is_narrow_and_straddling, 2, {
          {64, 32, "GROUP=64 WARP_M=32 WARP_N=32 STAGE_BYTES=128 STAGES=2", 8},
          {32, 64, "GROUP=64 WARP_M=32 WARP_N=32 STAGE_BYTES=128 STAGES=2", 8}}},
      {"mma-slight", "ampere", mma, is_slight, 2, {
          {64, 64, "GROUP=128 WARP_M=32 WARP_N=32 STAGE_BYTES=128 STAGES=2", 4},
          {32, 32, "GROUP=128 WARP_M=16 WARP_N=16 STAGE_BYTES=128 STAGES=4", 5}}},
      {"wgmma", "hopper", wgmma, is_not_double, 1, {
          {128, 256, "GROUP=384 STAGES=4"}, {128, 192, "GROUP=384 STAGES=4"}, {128, 128, "GROUP=384 STAGES=6"},
          {64, 128, "GROUP=256 STAGES=8"}, {128, 64, "GROUP=384 STAGES=8"}, {64, 64, "GROUP=256 STAGES=12"}}},
      {"hopper-double", "hopper", mma, is_double, 4, {
          {128, 128, "GROUP=256 WARP_M=64 WARP_N=32 STAGE_BYTES=128 STAGES=4"},
          {96, 96, "GROUP=384 WARP_M=48 WARP_N=16 STAGE_BYTES=128 STAGES=4"},
          {64, 64, "GROUP=128 WARP_M=32 WARP_N=32 STAGE_BYTES=128 STAGES=3", 4},
          {32, 32, "GROUP=64 WARP_M=16 WARP_N=32 STAGE_BYTES=128 STAGES=3", 8}}},
      {"mma-double", "ampere", mma, is_double, 4, {
          {64, 64, "GROUP=128 WARP_M=32 WARP_N=32 STAGE_BYTES=64 STAGES=3"}}},
      {"mma-split", "ampere", mma, is_split, 2, {
          {96, 64, "GROUP=128 WARP_M=48 WARP_N=32 STAGE_BYTES=128 STAGES=2"}}},
      {"mma", "ampere", mma, is_not_double, 2, {
          {128, 128, "GROUP=128 WARP_M=64 WARP_N=64 STAGE_BYTES=64 STAGES=2"},
          {64, 64, "GROUP=128 WARP_M=32 WARP_N=32 STAGE_BYTES=64 STAGES=4"}}}};
  // clang-format on
  return all;
}

/// Each matrix of the batch has `slices` matrices in c, which add up to its product.
Event multiply_slices(const Queue& queue, const File& file, const Tiling& tiling, Problem problem,
                      const Product& p) {
  problem.c = Steps(p.c);
  const bool c_turned = storage_of(p.c).transposed;
  const bool aligned = is_aligned(p.c, copy_bytes) && p.n() * p.c.type().size % copy_bytes == 0;
  const TunedProgram& tuned = tuned_program(queue.device(), tiling.table,
                                            {{"INPUT", p.is_split() ? "SPLIT" : format_of(p.a)},
                                             {"OUTPUT", format_of(p.c)},
                                             {"A_K_DOWN", storage_of(p.a).transposed},
                                             {"B_K_DOWN", !storage_of(p.b).transposed},
                                             {"A_ALIGNMENT", alignment_of(p.a)},
                                             {"B_ALIGNMENT", alignment_of(p.b)},
                                             {"A_HOT", p.has_hot_a()},
                                             {"B_HOT", p.has_hot_b()},
                                             {"C_TURNED", c_turned},
                                             {"BULK_STORE", file.stores_in_bulk && aligned && !c_turned}});
  return file.launcher(queue, tuned, p.tiles(tuned["TILE_M"], tuned["TILE_N"]), problem, p);
}

Event add_slices(const Queue& queue, const Product& p, const RawBuffer& slices, size_t count) {
  static const TuningTable table{"gemm-slices", gemm_folder, {{"ampere", "gemm_slices.cl", "GROUP=256"}}};
  const TunedProgram& tuned =
      tuned_program(queue.device(), table, {{"INPUT", format_of(p.c)}, {"OUTPUT", format_of(p.c)}});
  Problem problem(p);
  problem.slices = count;
  const ElementType element = p.c.type().size == 2 ? element_type<uint16_t> : p.c.type();
  return queue.run(tuned.kernel("add_slices"), cover(p.c.size()).groups(tuned.group()), problem, p.alpha,
                   p.beta, slices, p.c.buffer.whole().as(element));
}

/// If the driver refuses the kernel, this throws before it changes c.
Event multiply(const Queue& queue, const Family& family, const Product& given) {
  // If only b would have to be turned, and only a can be, they change places.
  const bool turns_b = family.file.reads_any_input || given.a.type() != element_type<float>;
  const bool mirror =
      !turns_b && !given.is_split() && !storage_of(given.a).transposed && !storage_of(given.b).transposed;
  Workspace workspace(queue);
  const bool in_place = family.file.reads_any_input && !given.is_split() && !is_aligned(given) &&
                        reads_in_place(queue.device(), given);
  const Product p =
      in_place ? given : with_readable_inputs(queue, workspace, mirror ? given.mirrored() : given, turns_b);

  const Plan plan = plan_for(queue.device(), p, family.tilings, family.slowness);
  Problem problem(p);
  problem.slice_k = round_up(divide_up(p.k(), plan.slices), stage_bytes / p.a.type().size);
  problem.slices = divide_up(p.k(), problem.slice_k);
  if (problem.slices == 1) return multiply_slices(queue, family.file, *plan.tiling, problem, p);

  const RawView slices =
      scratch_matrices(workspace, p.sum_type(), {p.batch() * problem.slices, p.m(), p.n()}, mirror);
  multiply_slices(queue, family.file, *plan.tiling, problem, p.into(slices));
  return add_slices(queue, given, slices.buffer, problem.slices);
}

/// Why the driver will not build one of Hopper's kernels. Empty for any other failure.
std::string refusal_in(const Error& failure) {
  if (dynamic_cast<const Unsupported*>(&failure)) return split(failure.what(), "\n")[0];
  return contains(failure.what(), "too much shared data") ? "the driver allows too little local memory" : "";
}

}  // namespace

Event tensor_core_product(const Queue& queue, const Product& product) {
  const std::vector<std::string>& keys = queue.device().traits().tuning_keys;
  Family* const family = std::find_if(std::begin(families()), std::end(families()), [&](const Family& one) {
    return !one.refused && one.serves(queue.device(), product) &&
           std::count(keys.begin(), keys.end(), one.key) > 0;
  });
  try {
    return multiply(queue, *family, product);
  } catch (const Error& failure) {
    const std::string reason = refusal_in(failure);
    if (reason.empty() || family->key != std::string("hopper")) throw;
    if (!family->refused.exchange(true))
      notice("gemm uses Ampere's kernels, which are slower, because " + reason);
    return tensor_core_product(queue, product);
  }
}

}  // namespace clkit::detail
