#include <clkit/sample.hpp>

#include <algorithm>

int main(int argc, char** argv) try {
  size_t length = 0;
  clkit::Sample sample(
      argc, argv, "Sorts many short arrays with sorting networks. --size is the number of arrays.",
      {clkit::option("length", length, "the keys in each array; 0 suits the device").between(0, 4096)});
  const clkit::Queue& queue = sample.queue();
  if (length == 0) length = sample.suited({27, 256, 256});
  const size_t arrays = sample.size({37, (1 << 20) / length, (1 << 24) / length});
  sample.print("Sorting ", arrays, " arrays of ", length, " keys.");

  std::vector<uint32_t> expected = sample.random().uniform<uint32_t>(clkit::element_count({arrays, length}));
  const clkit::Buffer<uint32_t> unsorted = queue.upload(expected),
                                keys = sample.output<uint32_t>(expected.size());
  for (auto array = expected.begin(); array != expected.end(); array += length)
    std::sort(array, array + length);

  // A group takes enough arrays to have a comparator for each of its work-items.
  size_t wires = 2;
  while (wires < length) wires *= 2;
  const size_t group = sample.device().traits().group_size, arrays_each = clkit::divide_up(2 * group, wires);
  const clkit::Program program(
      sample.device(), "networks.cl",
      {{"LENGTH", length}, {"WIRES", wires}, {"GROUP", group}, {"ARRAYS", arrays_each}});

  const auto stage_by_stage = [&, stage = program.kernel("bitonic_stage")] {
    for (size_t size = 2; size <= wires; size *= 2) {
      for (size_t stride = size / 2; stride > 0; stride /= 2) {
        queue.run(stage, clkit::cover(arrays * wires / 2), keys, arrays, size, stride);
      }
    }
  };
  const auto in_groups = [&](const char* kernel) {
    return [&, kernel = program.kernel(kernel)] {
      queue.run(kernel, clkit::Range{clkit::divide_up(arrays, arrays_each) * group}.groups(group), keys,
                arrays);
    };
  };
  const auto shuffle = [&] { queue.copy(unsorted, keys); };

  clkit::Ladder ladder(sample);
  ladder.add("global", stage_by_stage).prepare(shuffle);
  ladder.add("bitonic", in_groups("bitonic_sort")).prepare(shuffle);
  ladder.add("odd-even", in_groups("odd_even_sort")).prepare(shuffle);
  ladder.check({keys}, [&] { return clkit::compare(queue.download(keys), expected); });

  ladder.time(clkit::Work().items(keys.size(), "keys"));
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
