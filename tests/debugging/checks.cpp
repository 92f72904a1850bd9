// The debug build's checks, which CLKIT_DEBUG turns on in any build.

#include <support.hpp>

#include <cmath>
#include <cstdlib>

namespace {

using clkit::Buffer;
using test::device;
using test::fails_with;
using test::queue;
using Floats = std::vector<float>;

[[maybe_unused]] const int checks_are_on = setenv("CLKIT_DEBUG", "on", 1);

template <class... Arguments>
void run(const char* kernel, size_t items, const Arguments&... arguments) {
  static const clkit::Program& program = *new clkit::Program(device(), "faults.cl");
  queue().run(program.kernel(kernel), clkit::Range{items}.groups(1), arguments...);
}

struct GuardZones : testing::Test {
  void SetUp() override {
    if (device().traits().simulator) GTEST_SKIP() << "a simulator makes these checks itself";
  }

  clkit::Action set_at(const Buffer<float>& target, int64_t index) const {
    return [=] { run("set_at", 1, in, target, index); };
  }

  Buffer<float> in = queue().upload(Floats{1}), out = queue().upload(Floats(1001, 1));
};

TEST_F(GuardZones, AnOverrunNamesKernelParameterAndDistance) {
  EXPECT_TRUE(fails_with(set_at(out, 1001), {"set_at", "`global float* out`", "1001 elements", "out[1001]",
                                             "1 element (4 bytes) past its end"}));
  EXPECT_TRUE(fails_with(set_at(out, 3000), {"out[3000]", "2000 elements (8000 bytes) past"}));
  EXPECT_TRUE(fails_with(set_at(out, -3), {"out[-3]", "3 elements (12 bytes) before its start"}));
  EXPECT_TRUE(fails_with(set_at(in, 1), {"`global float* out`"})) << "not the const parameter";
  EXPECT_NO_THROW(set_at(out, 0)());
  EXPECT_NO_THROW(set_at(out, 1000)());
}

TEST_F(GuardZones, WritesOfWhatAZoneHoldsAreSeenToo) {
  const Buffer<uint8_t> from = queue().upload(std::vector<uint8_t>(5)), to(device(), 5);
  EXPECT_TRUE(fails_with([&] { run("copy_at", 1, from, to, 5); }, {"out[5]"}));
  EXPECT_TRUE(fails_with([&] { run("double_at", 1, out, 1001); }, {"values[1001]"}));
}

TEST_F(GuardZones, ASliceIsGuardedAndItsNeighboursAreSpared) {
  const size_t aligned = device().info().buffer_alignment / sizeof(float);
  const Buffer<float> whole = queue().upload(Floats(3 * aligned, 1));
  EXPECT_TRUE(fails_with(set_at(whole.slice(0, 10), 10), {"10 elements", "out[10]"}));
  EXPECT_TRUE(fails_with(set_at(whole.slice(aligned, 10), -1), {"out[-1]"}));
  EXPECT_TRUE(fails_with(set_at(whole.slice(1, 10), 10), {"10 elements", "out[10]"}));
  set_at(whole.slice(aligned, 10), 2)();
  Floats expected(whole.size(), 1);
  expected[aligned + 2] = 0;
  EXPECT_EQ(queue().download(whole), expected);
}

TEST_F(GuardZones, AWriteThatCastsConstAwayReachesTheSlice) {
  run("clear_anyway", 1, out.slice(3, 2));
  EXPECT_EQ(queue().download(out.slice(2, 3)), (Floats{1, 0, 1}));
}

TEST_F(GuardZones, SlicesThatOverlapStayOneMemory) {
  const Buffer<uint8_t> bytes = queue().upload(std::vector<uint8_t>{0, 1, 2, 3});
  run("copy_at", 1, bytes.slice(1, 3), bytes.slice(2, 2), 0);
  EXPECT_TRUE(fails_with([&] { run("copy_at", 1, bytes.slice(1, 3), bytes.slice(2, 2), 2); }, {"out[2]"}));
  EXPECT_EQ(queue().download(bytes), (std::vector<uint8_t>{0, 1, 1, 3}));
}

TEST_F(GuardZones, ALaunchThatIsHeldBackIsCheckedByFinish) {
  clkit::UserEvent gate(device());
  queue().after({gate});
  set_at(out, 1001)();
  gate.complete();
  EXPECT_TRUE(fails_with([] { queue().finish(); }, {"set_at", "out[1001]"}));
}

TEST_F(GuardZones, ANewBufferIsPoisonedAndReadingItGetsANotice) {
  const Buffer<float> fresh(device(), 1001);
  for (float value : queue().download(fresh)) ASSERT_TRUE(std::isnan(value));
  testing::internal::CaptureStderr();
  run("set_at", 1, fresh, out, 0);
  EXPECT_TRUE(
      clkit::contains(testing::internal::GetCapturedStderr(), "set_at gets `global const float* unused`"));
}

// A fault ends the process on a CPU, and the context elsewhere.
TEST_F(GuardZones, AFaultIsBlamedOnItsLaunch) {
  testing::GTEST_FLAG(death_test_style) = "threadsafe";
  const auto fault = [&] {
    try {
      set_at(out, -(int64_t{1} << 44) - (1 << 28))();
    } catch (...) {
      std::_Exit(clkit::report_failure());
    }
  };
  EXPECT_EXIT(fault(), testing::ExitedWithCode(3), "set_at, on 1 work-items in groups of 1, faulted");
}

TEST(Assertions, AFailureNamesFileLineAndWorkItemAndOtherOutputGoesOn) {
  testing::internal::CaptureStdout();
  EXPECT_NO_THROW(run("pass_through", 4, queue().upload(std::vector<int>{1, 2, 3, 4})));
  EXPECT_TRUE(fails_with(
      [] {
        run("pass_through", 4, queue().upload(std::vector<int>{1, 2, 107, 4}));
      },
      {"pass_through", "faults.cl:8: CLKIT_ASSERT(value % 100 != 7)", "work-item (2, 0, 0)"}));
  EXPECT_TRUE(fails_with([] { run("pass_through", 9, queue().upload(std::vector<int>(9, 7))); }, {"8 more"}));
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "from the kernel\nfrom the kernel\nfrom the kernel\n");
}

}  // namespace
