#include <clkit/algo/linear/bands.hpp>

namespace clkit::detail {
namespace {

constexpr size_t largest_leaf = 32;

/// As in bands.h.
struct alignas(8) Level {
  uint64_t slots, column_step;
  uint32_t n, padded, size;
};

/// A node is halved until it is this small. What that leaves over is padding.
size_t leaf_of(size_t n) { return n <= largest_leaf ? n : leaf_of(divide_up(n, 2)); }

size_t padded_of(size_t n) { return n <= largest_leaf ? n : 2 * padded_of(divide_up(n, 2)); }

TuningTable table_for(const char* name, const char* file) {
  return {name, linear_folder, {{"cpu", file, "GROUP=1"}, {"portable", file, "GROUP=32"}}};
}

const TuningTable leaves_table = table_for("band-leaves", "band_leaves.cl"),
                  merge_table = table_for("band-merge", "band_merge.cl");

/// Null where groups have no registers to spare.
const TunedProgram* held_program(const Device& device, ElementType type, size_t n) {
  const Target target = device.traits().target;
  if (target == Target::cpu || target == Target::mali) return nullptr;
  using Table = KernelTable<size_t, std::nullptr_t>;  // of the side that registers may hold
  const Table::File file{"condense_held.cl", nullptr};
  static const Table table{
      "condense-held",
      linear_folder,
      {{"nvidia", file, "GROUP=512 TEAM=32 SIDE=192", {[](const Device&, const size_t& side) {
          return side > 128;
        }}},
       {"nvidia", file, "GROUP=512 TEAM=32 SIDE=128", {[](const Device&, const size_t& side) {
          return side > 64;
        }}},
       {"portable", file, "GROUP=256 TEAM=16 SIDE=64"}}};
  return &table.choose(device, type.size == 8 ? std::min<size_t>(n, 128) : n, {{"T", type.name()}}).program;
}

}  // namespace

Band::Band(const Queue& queue, Workspace& workspace, const RawView& matrices, bool is_symmetric)
    : queue_(queue),
      workspace_(workspace),
      is_symmetric_(is_symmetric),
      sides_(is_symmetric ? 1 : 2),
      count_(count_of(matrices) / sides_),
      n_(rows_of(matrices)),
      leaf_(leaf_of(n_)),
      padded_(padded_of(n_)),
      reflections_(new_matrices(queue, &workspace, matrices.type(), {count_of(matrices), n_, n_ + 1})),
      elements_(workspace.take(matrices.type(), count_ * 2 * padded_)) {
  for (const RawBuffer& buffer : {reflections_.buffer, elements_}) queue.fill(Buffer<uint32_t>(buffer), 0);
  condense(matrices);
}

void Band::condense(const RawView& matrices) const {
  // From ALONE rows down, one group takes all the steps that are left.
  static const TuningTable table{"condense",
                                 linear_folder,
                                 {{"nvidia", "condense.cl", "GROUP=256 TEAM=32 ALONE=24"},
                                  {"cpu", "condense.cl", "GROUP=1 TEAM=1 ALONE=384"},
                                  {"portable", "condense.cl", "GROUP=64 TEAM=16 ALONE=32"}}};
  const TunedProgram& tuned =
      tuned_program(queue_.device(), table, {{"T", matrices.type().name()}, {"SYMMETRIC", is_symmetric_}});
  const size_t units = queue_.device().info().compute_units, teams = divide_up(tuned.group(), tuned["TEAM"]);
  const size_t most_groups = std::max<size_t>((tuned.group() == 1 ? units : 4 * units) / count_, 1);
  const size_t steps = sides_ * (n_ - 1) + 1;

  Workspace workspace(queue_);
  const RawBuffer spare = workspace.take(matrices.type(), most_groups > 1 ? most_groups * count_ * n_ : 1);
  const RawBuffer sums = workspace.take(matrices.type(), count_ * 3 * n_);
  queue_.fill(Buffer<uint32_t>(sums), 0);
  const Kernel kernel = tuned.kernel("condense");
  const TunedProgram* held = is_symmetric_ ? held_program(queue_.device(), matrices.type(), n_) : nullptr;
  for (size_t step = 0, end; step < steps; step = end) {
    const size_t rest = n_ - step / sides_;
    if (held && rest <= (*held)["SIDE"]) {
      queue_.run(held->kernel("condense_held"), in_groups(*held, count_), matrices.buffer,
                 MatrixSteps(matrices), n_, step, reflections_.buffer, MatrixSteps(reflections_), sums,
                 elements_, 2 * padded_);
      return;
    }
    const size_t groups = rest <= tuned["ALONE"] ? 1 : std::min(divide_up(rest, teams), most_groups);
    const size_t bearable = queue_.device().traits().longest_launch / 64 / count_ / rest / rest;
    end = step +
          (groups > 1 ? 1 : std::clamp<size_t>(bearable, 1, held ? rest - (*held)["SIDE"] : steps - step));
    queue_.run(kernel, in_groups(tuned, groups * count_), matrices.buffer, MatrixSteps(matrices), n_, count_,
               step, end, groups, reflections_.buffer, MatrixSteps(reflections_), sums, spare, elements_,
               2 * padded_);
  }
}

void Band::reflect(size_t side, const RawView& x) const {
  const size_t top = side == 0 ? 1 : 0, first = (sides_ - 1 - side) * count_;
  Workspace workspace(queue_);
  const RawView vectors = block(reflections_.sliced(0, first, first + count_), top, n_, 1, n_ + 1 - top);
  Reflections::from_vectors(queue_, workspace, vectors).apply(queue_, x.sliced(1, top, n_), false);
}

Band::Solution Band::solve(bool wants_vectors) const {
  const ElementType type = elements_.type();
  const Defines defines{{"T", type.name()}, {"SYMMETRIC", is_symmetric_}, {"LEAF", largest_leaf}};
  const size_t slots = count_ * padded_;
  const auto take_vectors = [&] {
    return new_matrices(queue_, &workspace_, type, {1, slots, sides_ * padded_});
  };
  RawView vectors = take_vectors();
  const size_t step = vectors.layout.strides[2];
  Level level{slots, step, static_cast<uint32_t>(n_), static_cast<uint32_t>(padded_),
              static_cast<uint32_t>(leaf_)};
  const auto nodes = [&](const RawView& all, size_t side, size_t rows, size_t columns) {
    return all.sliced(2, side * padded_, (side + 1) * padded_)
        .with(Layout({slots / rows, rows, columns}, {rows, 1, step}));
  };

  const RawBuffer numbers = workspace_.take(type, 8 * slots);
  const TunedProgram& leaves = tuned_program(queue_.device(), leaves_table, defines);
  queue_.run(leaves.kernel("solve_leaves"), in_groups(leaves, slots / leaf_), level, elements_, numbers,
             vectors.buffer);

  if (leaf_ < padded_) {
    const TunedProgram& tuned = tuned_program(queue_.device(), merge_table, defines);
    const Buffer<uint32_t> places = workspace_.take<uint32_t>(4 * slots);
    const RawView mixtures = take_vectors();
    for (RawView next = take_vectors(); level.size < padded_; std::swap(vectors, next)) {
      const size_t child = std::exchange(level.size, 2 * level.size);
      queue_.run(tuned.kernel("deflate"), in_groups(tuned, slots / level.size), level, numbers, places,
                 elements_, vectors.buffer);
      queue_.run(tuned.kernel("find_roots"), in_groups(tuned, slots), level, numbers, places);
      if (level.size == padded_ && !wants_vectors) break;
      queue_.run(tuned.kernel("fit_z"), in_groups(tuned, slots), level, numbers, places);
      queue_.run(tuned.kernel("write_vectors"), in_groups(tuned, slots), level, numbers, places,
                 mixtures.buffer);
      for (size_t side = 0; side < (wants_vectors ? sides_ : 1); ++side) {
        multiply_add(queue_, 1, nodes(vectors, side, child, child), nodes(mixtures, side, child, level.size),
                     0, nodes(next, side, child, level.size));
      }
    }
  }

  const auto whole = [&](size_t side) { return nodes(vectors, side, padded_, n_).sliced(1, 0, n_); };
  for (size_t side = 0; side < (wants_vectors ? sides_ : 0); ++side) reflect(side, whole(side));
  return {{numbers, Layout({count_, 1, n_}, {padded_, 1, 1})}, whole(0), whole(sides_ - 1)};
}

}  // namespace clkit::detail
