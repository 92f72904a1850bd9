#include "fixtures.hpp"

#include <algorithm>

namespace {

size_t lines_with(const std::string& path, const std::string& part) {
  const std::vector<std::string> lines = clkit::split(clkit::read_file(path), "\n");
  return std::count_if(lines.begin(), lines.end(), [&](auto& line) { return clkit::contains(line, part); });
}

struct Trace : testing::Test {
  Trace() { clkit::start_trace(path); }
  ~Trace() override { stop(); }

  /// Returns the summary.
  static std::string stop() {
    testing::internal::CaptureStderr();
    clkit::stop_trace();
    return testing::internal::GetCapturedStderr();
  }

  const clkit::Buffer<int> total = queue().upload(Ints{0});
  const clkit::Kernel add = kernel("add");
  const ScratchFolder folder;
  const std::string path = folder.path("trace.json");
};

TEST_F(Trace, ALongRunGoesToTheFileAsItRunsAndLosesNothing) {
  constexpr size_t launches = 10'000;
  const clkit::Queue traced(device());
  for (size_t i = 0; i < launches; ++i) traced.run(add, one_item, total, 1, 1);
  EXPECT_GT(lines_with(path, "run add"), launches / 2);
  EXPECT_TRUE(clkit::contains(stop(), " 10000 "));
  EXPECT_EQ(lines_with(path, "run add"), launches);
}

TEST_F(Trace, EachQueueHasATrackAndAHeldOneIsNotWaitedFor) {
  const clkit::Queue first(device()), second(device());
  clkit::UserEvent gate(device());
  second.after({gate, first.run(add, one_item, total, 1, 1)});
  for (int i = 0; i < 200; ++i) second.run(add, one_item, total, 1, 1);
  gate.complete();
  stop();
  EXPECT_EQ(lines_with(path, R"("tid":1,"cat":"kernel")"), 1u);
  EXPECT_EQ(lines_with(path, R"("tid":2,"cat":"kernel")"), 200u);
  EXPECT_EQ(second.download(total)[0], 201) << "a queue outlives its trace";
}

}  // namespace
