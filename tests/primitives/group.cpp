#include "arrays.hpp"

namespace {

using test::queue;

TEST(Group, ScansAndReducesAtAnySize) {
  const clkit::Kernel kernel = clkit::Program(test::device(), "group.cl").kernel("collectives");
  clkit::Random random(1);
  for (size_t group : {1, 35, 64, 250, 256}) {
    if (group > (test::tries_every_variant() ? kernel.max_group_size() : 35)) continue;
    std::vector<int64_t> values(5 * group), expected;
    test::sprinkle(values, random.uniform<int64_t>(1000), random);
    for (size_t start = 0; start < values.size(); start += group) {
      std::vector<int64_t> latest = {0};
      for (size_t i = start; i < start + group; ++i)
        latest.push_back(values[i] != 0 ? values[i] : latest.back());
      for (size_t i = 0; i < group; ++i)
        expected.insert(expected.end(), {latest[i], latest[i + 1], latest[group], latest[group]});
    }

    const clkit::Buffer<int64_t> out = test::poisoned<int64_t>(expected.size());
    queue().run(kernel, clkit::Range{values.size()}.groups(group), queue().upload(values), out,
                clkit::Local<int64_t>(group));
    EXPECT_TRUE(test::passes(clkit::compare(queue().download(out), expected))) << "in groups of " << group;
  }
}

}  // namespace
