#include "reference.hpp"

#include <clkit/algorithms.hpp>

#include <numeric>

namespace {

constexpr size_t digit_bits = 4, keys_in_run = 32, keys_each_in_block = 7;

struct Settings {
  std::string input, output, indices;
  bool descending = false;
};

/// A teaching step: for each digit, lowest first, one kernel counts, a scan places, and another moves.
struct Passes {
  clkit::Kernel count, move;
  clkit::Range range;
  size_t bits, places;

  template <class Bits>
  void operator()(const clkit::Queue& queue, clkit::Buffer<Bits> keys) const {
    clkit::Workspace workspace(queue);
    clkit::Buffer<Bits> spare = workspace.take<Bits>(keys.size());
    const clkit::Buffer<uint32_t> table = workspace.take<uint32_t>(places);
    queue.fill(table, 0);
    // The number of passes is even, so the keys end where they began.
    for (size_t shift = 0; shift < 8 * sizeof(Bits); shift += bits) {
      queue.run(count, range, keys, keys.size(), shift, table);
      clkit::exclusive_scan(queue, table, table);
      queue.run(move, range, keys, keys.size(), shift, table, spare);
      std::swap(keys, spare);
    }
  }
};

/// Sorts the keys as type Key, and writes them as type Stored.
template <class Stored, class Key>
void sort(clkit::Sample& sample, const Settings& settings, const std::vector<Key>& input) {
  const clkit::Queue& queue = sample.queue();
  const size_t n = input.size(), group = sample.device().traits().group_size;
  const size_t runs = clkit::divide_up(n, keys_in_run),
               blocks = clkit::divide_up(n, group * keys_each_in_block);
  constexpr clkit::ElementType type = clkit::element_type<Key>;
  sample.print("Sorting ", n, " keys of type ", type.name(), ".");

  std::vector<uint32_t> positions(n);
  std::iota(positions.begin(), positions.end(), 0);
  const clkit::Buffer<Key> unsorted = queue.upload(input), keys = sample.output<Key>(n);
  const clkit::Buffer<uint32_t> in_order = queue.upload(positions), indices = sample.output<uint32_t>(n);
  const clkit::Buffer<BitsOf<Key>> bits(keys);

  const clkit::Program program(sample.device(), "radix.cl",
                               {{"BITS", bits.type().name()},
                                {"FLOATING", type.is_floating()},
                                {"SIGNED", type.is_signed_integer()},
                                {"DESCENDING", settings.descending},
                                {"DIGIT_BITS", digit_bits},
                                {"RUN", keys_in_run},
                                {"GROUP", group},
                                {"EACH", keys_each_in_block}});
  const Passes by_bits{program.kernel("flag_zeros"), program.kernel("split"), clkit::cover(n), 1, n + 1};
  const Passes by_digits{program.kernel("count_runs"), program.kernel("move_runs"), clkit::cover(runs),
                         digit_bits, runs << digit_bits};
  const Passes by_blocks{program.kernel("count_blocks"), program.kernel("move_blocks"),
                         clkit::Range{blocks * group}.groups(group), digit_bits, blocks << digit_bits};
  const clkit::SortOptions options{settings.descending ? clkit::SortOrder::descending
                                                       : clkit::SortOrder::ascending};

  const Reference<Key> reference(input, settings.descending);
  const auto check_keys = [&] { return clkit::compare(queue.download(bits), reference.sorted); };
  const auto check_pairs = [&] {
    const clkit::Verdict of_keys = check_keys();
    return of_keys.passed ? clkit::compare(queue.download(indices), reference.indices) : of_keys;
  };
  const auto restore = [&] {
    queue.copy(unsorted, keys);
    queue.copy(in_order, indices);
  };

  clkit::Ladder ladder(sample);
  ladder.add("bits", [&] { by_bits(queue, bits); })
      .prepare(restore)
      .too_slow_if(n > sample.suited({1 << 12, 1 << 21, 1 << 26}));
  ladder.add("digits", [&] { by_digits(queue, bits); }).prepare(restore);
  ladder.add("staged", [&] { by_blocks(queue, bits); }).prepare(restore);
  ladder.add("library", [&] { clkit::sort(queue, keys, options); }).prepare(restore);
  ladder.add("pairs", [&] { clkit::sort_by_key(queue, keys, indices, options); })
      .prepare(restore)
      .check(check_pairs);
  ladder.check({keys, indices}, check_keys);

  const auto save = [&](const std::string& path, const auto& values, auto stored) {
    if (path.empty()) return;
    clkit::save_npy(path, {n}, std::vector<decltype(stored)>(values.begin(), values.end()));
    sample.print("Wrote ", path, " from the step ", ladder.last_step(), ".");
  };
  save(settings.output, queue.download(keys), Stored{});
  save(settings.indices, queue.download(indices), int64_t{});
  ladder.time(clkit::Work().items(n, "keys"));
}

/// Sorts the file if it holds this type. Keys of fewer than 32 bits are widened for the sort.
template <class Stored, class Key = Stored>
bool sort_if(clkit::Sample& sample, const Settings& settings, const clkit::NpyFile& file) {
  if (file.type() != clkit::element_type<Stored>) return false;
  sort<Stored>(sample, settings, file.read<Key>());
  return true;
}

template <class... Arguments>
bool sort_any_type(Arguments&... all) {
  return sort_if<uint32_t>(all...) || sort_if<int32_t>(all...) || sort_if<float>(all...) ||
         sort_if<uint64_t>(all...) || sort_if<int64_t>(all...) || sort_if<double>(all...) ||
         sort_if<uint8_t, uint32_t>(all...) || sort_if<int8_t, int32_t>(all...) ||
         sort_if<uint16_t, uint32_t>(all...) || sort_if<int16_t, int32_t>(all...) ||
         sort_if<clkit::half, float>(all...);
}

}  // namespace

int main(int argc, char** argv) try {
  Settings settings;
  clkit::Sample sample(
      argc, argv, "Sorts keys, alone and with their indices.",
      {clkit::input_file("input", settings.input, "the keys, with one axis: .npy, .npz or CSV"),
       clkit::output_file("output", settings.output, "where to write the sorted keys, as .npy"),
       clkit::output_file("indices", settings.indices, "where to write the index that each came from"),
       clkit::option("descending", settings.descending, "put the largest key first")});
  if (!settings.indices.empty() && !sample.chosen_step().empty() &&
      clkit::lowercase(sample.chosen_step()) != "pairs") {
    throw clkit::InputError("--indices needs the step pairs, since the others sort keys alone");
  }

  if (settings.input.empty()) {
    sort<uint32_t>(sample, settings, sample.random().uniform<uint32_t>(sample.size({501, 1 << 21, 1 << 24})));
    return sample.finish();
  }
  const clkit::NpyFile file(settings.input);
  const std::string holds =
      clkit::concat(file.path(), " holds ", clkit::describe(file.shape()), " ", file.dtype());
  if (file.shape().size() != 1)
    throw clkit::InputError(
        holds + ", but keys have one axis: save array.ravel(), or choose a table's column, as in keys.csv:2");
  if (file.size() >= UINT32_MAX) throw clkit::InputError(holds + ", but this sample's indices have 32 bits");
  if (!sort_any_type(sample, settings, file)) throw clkit::InputError(holds + ", but keys are real numbers");
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
