// Arguments, ranges, events and threads.

#include "fixtures.hpp"

#include <future>

namespace {

using clkit::Buffer;
using clkit::concat;
using clkit::Range;

struct Arguments : testing::Test {
  template <class... Numbers>
  void echo(Numbers... numbers) {
    queue().run(kernel("echo_numbers"), one_item, integers, reals, numbers...);
  }

  Buffer<int64_t> integers{device(), 3};
  Buffer<float> reals{device(), 1};
  Buffer<int> values = queue().upload(counting(8));
};

TEST_F(Arguments, NumbersConvertWhenTheyFit) {
  echo(-128, size_t{UINT32_MAX}, true, 2);
  EXPECT_EQ(queue().download(integers), (std::vector<int64_t>{-128, UINT32_MAX, 1}));
  EXPECT_EQ(queue().download(reals)[0], 2.0f);
  echo('a', uint8_t{200}, INT64_MIN, 0.1);
  EXPECT_EQ(queue().download(integers), (std::vector<int64_t>{'a', 200, INT64_MIN}));
  EXPECT_EQ(queue().download(reals)[0], 0.1f);
}

TEST_F(Arguments, NumbersThatWouldChangeAreRefused) {
  EXPECT_TRUE(fails_with([&] { echo(0, uint64_t{1} << 32, 0, 0); },
                         {"echo_numbers", "`uint word`", "ulong 4294967296", "does not fit"}));
  EXPECT_TRUE(fails_with([&] { echo(0, -1, 0, 0); }, {"`uint word`", "int -1"}));
  EXPECT_TRUE(fails_with([&] { echo(128, 0, 0, 0); }, {"`char tiny`", "128"}));
  EXPECT_TRUE(fails_with([&] { echo(0, 0, UINT64_MAX, 0); }, {"`long wide`"}));
  EXPECT_TRUE(fails_with([&] { echo(0, 0, 1.5f, 0); }, {"`long wide`", "float 1.5", "Round"}));
  EXPECT_TRUE(fails_with([&] { echo(0, 0, 0, 1e39); }, {" x`", "double 1e+39"}));
  EXPECT_TRUE(fails_with([&] { echo(0, 0, 0, (1 << 24) + 1); }, {" x`", "16777217"}));
}

TEST_F(Arguments, AWrongCountNamesWhatIsMissing) {
  EXPECT_TRUE(fails_with([&] { echo(0, 0); }, {"echo_numbers(", "takes 6", "got 4", "`long wide`"}));
  EXPECT_TRUE(fails_with([&] { echo(0, 0, 0, 0, 0); }, {"takes 6", "got 7"}));
}

TEST_F(Arguments, AWrongKindOrElementTypeNamesBothTypes) {
  const auto add = [](auto first, auto second) {
    return [=] { queue().run(kernel("add"), one_item, first, second, 0); };
  };
  EXPECT_TRUE(fails_with(add(reals, 1), {"add", "`global int* values`", "buffer of float", "as<T>()"}));
  EXPECT_TRUE(fails_with(add(7, 1), {"`global int* values`", "int 7"}));
  EXPECT_TRUE(fails_with(add(values, values), {"`int amount`", "buffer of int"}));
  EXPECT_TRUE(fails_with(add(values, clkit::int2{}), {"`int amount`", "int2"}));
  EXPECT_TRUE(fails_with(add(clkit::Local<int>(4), 1), {"`global int* values`", "local memory"}));
  EXPECT_NO_THROW(add(reals.as<int>(), 1)());
}

TEST_F(Arguments, StructsVectorsAndNullArriveWhole) {
  struct Particle {
    int8_t tag;
    clkit::float3 position;
    int64_t id;
  };
  const Buffer<float> out(device(), 4);
  queue().run(kernel("echo_particle"), one_item, out, Particle{2, {1, 2, 3}, 40}, clkit::float3{10, 20, 30},
              nullptr);
  EXPECT_EQ(queue().download(out), (std::vector<float>{11, 22, 33, 42}));
}

TEST_F(Arguments, TypedefsMeanWhatTheCompilerTakesThemFor) {
  const ScratchFolder folder;
  const Setting home("XDG_CACHE_HOME", folder.path()), on("CLKIT_CACHE", "on");
  const Buffer<float> floats = queue().upload(std::vector<float>{1, 2});
  for (const bool is_hit : {false, true}) {
    const clkit::Program program(device(), "kernels/types.cl");
    EXPECT_EQ(program.from_cache(), is_hit);
    queue().run(program.kernel("scale"), one_item, floats, 3, size_t{1});
    EXPECT_EQ(program.kernel("weigh").parameters()[1].type.size, 32u);
  }
  EXPECT_EQ(queue().download(floats), (std::vector<float>{1, 18}));

  const Setting off("CLKIT_CACHE", "off");
  const clkit::Program wide(device(), "kernels/types.cl", {{"WIDE", 1}});
  EXPECT_TRUE(fails_with([&] { queue().run(wide.kernel("scale"), one_item, floats, 3, 0); },
                         {"`global real* values`", "real is long", "buffer of float"}));
  if (!device().info().has_images) return;
  const clkit::Image<clkit::float4> image(device(), 1, 1);
  const clkit::Sampler sampler(device());
  queue().run(wide.kernel("peek"), Range{0}, image, sampler);  // PoCL cannot launch a typedef of a sampler
  EXPECT_TRUE(fails_with([&] { queue().run(wide.kernel("peek"), one_item, floats, sampler); }, {"picture"}));
  EXPECT_TRUE(fails_with([&] { queue().run(wide.kernel("peek"), one_item, image, 1); }, {"reader"}));
}

TEST_F(Arguments, StructsMustHaveTheKernelsSize) {
  struct Body {
    float mass;
    clkit::float3 at;
  };
  struct Packed {
    float mass, at[3];
  };
  const clkit::Kernel weigh = clkit::Program(device(), "kernels/types.cl").kernel("weigh");
  const auto with = [&](auto... arguments) { return [=] { queue().run(weigh, Range{0}, arguments...); }; };
  const Buffer<float> floats(device(), 24);
  const Buffer<uint8_t> bytes = floats.as<uint8_t>();
  EXPECT_NO_THROW(with(floats.as<Body>(), Body{}, floats, floats)());
  EXPECT_NO_THROW(with(floats, Body{}, bytes, floats.as<Packed>())());
  EXPECT_NO_THROW(with(bytes, Body{}, nullptr, nullptr)());
  EXPECT_TRUE(fails_with(with(floats, Packed{}, floats, floats), {"body`", "32 bytes", "16 bytes"}));
  EXPECT_TRUE(
      fails_with(with(floats.as<Packed>(), Body{}, floats, floats), {"bodies", "32 bytes", "16 bytes"}));
  EXPECT_TRUE(fails_with(with(floats, Body{}, values, floats), {"vector is float4", "buffer of int"}));
  EXPECT_TRUE(
      fails_with(with(floats, Body{}, floats, floats.as<std::array<float, 3>>()), {"places", "12 bytes"}));
}

TEST_F(Arguments, ATypeWithoutASizeLeavesTheOthersChecked) {
  const auto program = clkit::Program::from_source(
      device(), "struct Opaque; typedef int count; kernel void k(global struct Opaque* any, count n) {}");
  EXPECT_TRUE(fails_with([&] { queue().run(program.kernel("k"), Range{0}, values, 0.5); }, {"count is int"}));
}

TEST_F(Arguments, LocalAndConstantMemoryWorkUpToTheirLimits) {
  const auto reverse = [&](const Buffer<int>& bias, auto tile) {
    return [=] { queue().run(kernel("reverse"), Range{8}.groups(4), values, bias, tile); };
  };
  const uint64_t local = device().info().local_memory, constant = device().info().constant_memory;
  const Buffer<int> large = queue().upload(Ints(constant / 4 + 1, 10)), bias = large.slice(0, 1);
  reverse(bias, clkit::Local<int>(4))();
  EXPECT_EQ(queue().download(values), (Ints{13, 12, 11, 10, 17, 16, 15, 14}));

  EXPECT_TRUE(fails_with(reverse(bias, clkit::Local<int>(local)), {"local memory", concat("has ", local)}));
  EXPECT_TRUE(fails_with(reverse(bias, clkit::Local<int>(SIZE_MAX / 4 + 2)), {"local memory"}));
  EXPECT_TRUE(fails_with(reverse(large, clkit::Local<int>(4)), {concat(constant + 4), concat(constant)}));
  EXPECT_TRUE(fails_with(reverse(bias, 16), {"`local int* tile`", "clkit::Local"}));
}

TEST_F(Arguments, ThingsOfAnotherDeviceAreRefused) {
  const std::vector<clkit::Device> all = clkit::Device::all();
  cl_device_id id = all.size() > 1 ? all[all[0] == device() ? 1 : 0].get() : nullptr;
  const cl_device_partition_property one_unit[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1, 0, 0};
  if (!id && clCreateSubDevices(device().get(), one_unit, 1, &id, nullptr) != CL_SUCCESS)
    GTEST_SKIP() << "there is no second device";

  const clkit::Queue other{clkit::Device(id)};
  const Buffer<int> foreign(other.device(), 8);
  EXPECT_TRUE(
      fails_with([&] { queue().run(kernel("add"), one_item, foreign, 1, 1); }, {"values", "another device"}));
  EXPECT_TRUE(fails_with([&] { other.run(kernel("add"), one_item, foreign, 1, 1); },
                         {"kernel add", "another device"}));
  EXPECT_TRUE(fails_with([&] { queue().copy(foreign, values); }, {"buffer", "another device"}));
  EXPECT_TRUE(fails_with([&] { queue().after({other.fill(foreign, 0)}); }, {"event", "another device"}));
}

/// The sizes of the range and then of its groups, as the kernel sees them.
Ints measured(const Range& range) {
  const Buffer<int> sizes = queue().upload(Ints(6));
  queue().run(kernel("measure"), range, sizes);
  return queue().download(sizes);
}

TEST(Ranges, OnlyCoverRoundsUp) {
  EXPECT_EQ(measured(Range{7})[0], 7);
  EXPECT_EQ(measured(Range{4, 6, 2}.groups(2, 3)), (Ints{4, 6, 2, 2, 3, 1}));
  EXPECT_EQ(measured(clkit::cover(5, 7).groups(2, 3)), (Ints{6, 9, 1, 2, 3, 1}));
  const Ints covered = measured(clkit::cover(1001));
  EXPECT_GT(covered[3], 1);
  EXPECT_EQ(size_t(covered[0]), clkit::round_up(1001, covered[3]));
  EXPECT_TRUE(fails_with([] { measured(Range{1000}.groups(64)); }, {"measure", "1000", "64", "cover"}));
}

TEST(Ranges, EmptyOnesRunNothingButAreStillChecked) {
  for (const Range& range : {Range{0}, clkit::cover(0), Range{4, 0}.groups(2, 2)})
    EXPECT_EQ(measured(range), Ints(6));
  const clkit::Event event = queue().run(kernel("add"), Range{0}, Buffer<int>(), 1, 0);
  EXPECT_TRUE(event.done());
  EXPECT_EQ(event.seconds(), 0);
  EXPECT_TRUE(fails_with([] { queue().run(kernel("add"), Range{0}); }, {"takes 3"}));
}

TEST(Ranges, BadSizesNameTheLimitAndBothNumbers) {
  const size_t most = device().info().max_group_size, deepest = device().info().max_group_shape[2];
  EXPECT_TRUE(fails_with(
      [&] {
        measured(Range{most, 2}.groups(most, 2));
      },
      {concat(2 * most), concat("limit is ", most), "CL_DEVICE_MAX_WORK_GROUP_SIZE"}));
  EXPECT_TRUE(fails_with(
      [&] {
        measured(Range{1, 1, 2 * deepest}.groups(1, 1, 2 * deepest));
      },
      {concat(2 * deepest), concat("limit is ", deepest)}));
  EXPECT_TRUE(fails_with([] { measured(Range{-3}); }, {"-3"}));
  EXPECT_TRUE(fails_with([] { measured(clkit::cover(SIZE_MAX)); }, {"negative"}));
  EXPECT_TRUE(fails_with([] { measured(Range{8}.groups(0)); }, {"groups of 0"}));
  EXPECT_TRUE(fails_with([] { measured(Range{8}.groups(2, 2)); }, {"groups of 2x2"}));
}

TEST(Ranges, ARequiredGroupSizeIsTakenFromTheKernel) {
  const Buffer<int> size(device(), 1);
  queue().run(kernel("fixed_group"), clkit::cover(5, 5), size);
  EXPECT_EQ(queue().download(size)[0], 42);
  EXPECT_TRUE(fails_with(
      [&] {
        queue().run(kernel("fixed_group"), Range{8, 8}.groups(2, 4), size);
      },
      {"2x4", "reqd_work_group_size is 4x2x1"}));
  EXPECT_TRUE(fails_with([&] { queue().run(kernel("fixed_group"), clkit::cover(8), size); }, {"4x2x1"}));
}

TEST(Ranges, ElementsPastTwoToTheThirtyOneAreReached) {
  const uint64_t count = (uint64_t{1} << (device().traits().large ? 32 : 31)) + 5;
  if (count > device().info().max_allocation || sizeof(size_t) < 8 || device().traits().simulator)
    GTEST_SKIP() << "the device cannot hold " << count << " bytes in one buffer";
  const Buffer<uint8_t> bytes(device(), count);
  queue().fill(bytes, 9);
  queue().fill(bytes.slice(size_t{1} << 31, 1), 8);
  EXPECT_EQ(queue().download(bytes.slice(INT32_MAX, 3)), (std::vector<uint8_t>{9, 8, 9}));
  EXPECT_EQ(queue().download(bytes.slice(count - 4, 4)), std::vector<uint8_t>(4, 9));
  queue().run(kernel("stamp"), clkit::cover(count), bytes, count);
  queue().fill(bytes.slice(count - 1, 1), 7);
  const uint8_t high = count >> 25, low = high - 1;
  EXPECT_EQ(queue().download(bytes.slice(count - 6, 6)),
            (std::vector<uint8_t>{low, high, high, high, high, 7}));
}

struct Events : testing::Test {
  clkit::Event add(const clkit::Queue& on, int amount) const {
    return on.run(kernel("add"), one_item, total, amount, 1);
  }

  clkit::Queue first{device()}, second{device()};
  Buffer<int> total = queue().upload(Ints{0});
};

TEST_F(Events, AUserEventHoldsBackAChainAcrossQueues) {
  clkit::UserEvent gate(device());
  const clkit::Event filled = first.after({gate, clkit::Event()}).fill(total, 10);
  const clkit::Event added = add(second.after({filled}), 5);
  EXPECT_FALSE(added.done());
  gate.complete();
  added.wait();
  EXPECT_TRUE(filled.done());
  EXPECT_EQ(queue().download(total)[0], 15);
}

TEST_F(Events, AnEventDoesNotWaitForLaterCommands) {
  const clkit::Event earlier = add(first, 1);
  clkit::UserEvent gate(device());
  const clkit::Event later = add(first.after({gate}), 1);
  earlier.wait();
  EXPECT_FALSE(later.done());
}

TEST_F(Events, NorForLaterCommandsOnTheRawHandle) {
  const clkit::Event earlier = add(first, 1);
  clkit::UserEvent gate(device());
  cl_event raw_gate = gate.get();
  ASSERT_EQ(clEnqueueBarrierWithWaitList(first.get(), 1, &raw_gate, nullptr), CL_SUCCESS);
  earlier.wait();
  EXPECT_EQ(queue().download(total)[0], 1);
}

TEST_F(Events, AnEventOutlivesItsQueue) {
  const clkit::Event event = add(clkit::Queue(device()), 3);
  EXPECT_TRUE(event.done());
  EXPECT_EQ(first.after({event}).download(total)[0], 3);
}

TEST_F(Events, CallbacksRunWithoutAWait) {
  for (const clkit::Event& event : {add(first, 1), clkit::Event()}) {
    const auto called = std::make_shared<std::promise<void>>();
    event.on_done([called] { called->set_value(); });
    EXPECT_EQ(called->get_future().wait_for(std::chrono::seconds(60)), std::future_status::ready);
  }
}

TEST_F(Events, TimingNeedsAProfilingQueue) {
  const clkit::Queue timed(device(), clkit::Profiling::on);
  EXPECT_GT(timed.fill(Buffer<int>(device(), 1 << 20), 0).seconds(), 0);
  EXPECT_TRUE(fails_with([&] { add(first, 1).seconds(); }, {"Profiling::on"}));
}

TEST(Threads, ManyLaunchOneKernelOnSharedAndOwnQueues) {
  constexpr int launches = 200;
  std::vector<std::future<int>> totals;
  for (int amount = 1; amount <= 4; ++amount) {
    totals.push_back(std::async(std::launch::async, [amount] {
      const clkit::Queue mine = amount % 2 ? queue() : clkit::Queue(device());
      const Buffer<int> total = mine.upload(Ints{0});
      for (int i = 0; i < launches; ++i) {
        const clkit::Event event = mine.run(kernel("add"), one_item, total, amount, 1);
        if (i % 7 == 0) event.wait();
      }
      return mine.download(total)[0];
    }));
  }
  for (int amount = 1; amount <= 4; ++amount) EXPECT_EQ(totals[amount - 1].get(), amount * launches);
}

TEST(Printf, AppearsInOrderWithNoWait) {
  const auto program =
      clkit::Program::from_source(device(), R"(kernel void say(int n) { printf("%d\n", n); })");
  testing::internal::CaptureStdout();
  std::printf("before\n");
  queue().run(program.kernel("say"), one_item, 42);
  std::printf("after\n");
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "before\n42\nafter\n");
}

}  // namespace
