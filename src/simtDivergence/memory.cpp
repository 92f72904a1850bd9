#include "experiments.hpp"

namespace {

/// Whether `arrays` holds the fields of `records`, one field after the other.
clkit::Verdict check_split(const std::vector<float>& arrays, const std::vector<float>& records,
                           size_t fields) {
  const size_t count = records.size() / fields;
  clkit::Comparison comparison;
  for (size_t record = 0; record < count; ++record) {
    for (size_t field = 0; field < fields; ++field) {
      comparison.add(field * count + record, arrays[field * count + record],
                     records[record * fields + field]);
    }
  }
  return comparison;
}

}  // namespace

void add_memory_steps(clkit::Sample& sample, clkit::Ladder& ladder, const clkit::Buffer<float>& output) {
  const clkit::Queue& queue = sample.queue();
  const size_t n = output.size(), group = sample.device().traits().group_size;
  const auto values = std::make_shared<const std::vector<float>>(sample.random().uniform<float>(n));
  const clkit::Buffer<float> input = queue.upload(*values);
  const clkit::Program program(sample.device(), "memory.cl");

  const auto add = [&](const std::string& name, size_t fields, const clkit::Action& run) {
    ladder.add(name, run).work(clkit::Work().bytes(2.0 * input.bytes())).check([=] {
      return check_split(queue.download(output), *values, fields);
    });
  };

  const clkit::Kernel split = program.kernel("split_fields");
  for (size_t fields = 1; fields <= most_fields; fields *= 2) {
    const clkit::Range range = clkit::cover(n / fields, fields).groups(group);
    add(clkit::concat("stride-", fields), fields,
        [=] { queue.run(split, range, input, output, n / fields); });
  }

  for (size_t width : {1, 4}) {
    const clkit::Kernel copy = program.kernel(width == 1 ? "copy" : "copy4");
    for (size_t resident : {256, 1024, 2048}) {
      const clkit::Range range = clkit::cover(resident * sample.device().info().compute_units);
      add(clkit::concat("resident-", resident, width == 1 ? "" : "-float4"), 1,
          [=] { queue.run(copy, range, input, output, n / width); });
    }
  }
}
