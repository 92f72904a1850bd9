// A user's kernels on slices at any offset.

#include "fixtures.hpp"

#include <clkit/runtime/program/offset_kernels.hpp>

namespace {

using clkit::Buffer;
using clkit::Program;
using clkit::Range;

struct Slices : testing::Test {
  static const Program& compiled() {
    static const Program& program = *new Program(device(), "kernels/slices.cl");
    return program;
  }

  template <class... Arguments>
  void run(const char* name, const Range& range, const Arguments&... arguments) const {
    queue().run(program.kernel(name), range, arguments...);
  }

  /// On the device and on the host.
  void follow(size_t to, size_t from, size_t count) {
    run("follow", one_item, buffer.slice(to, count), buffer.slice(from, count), count);
    expect_follow(to, from, count);
  }

  void expect_follow(size_t to, size_t from, size_t count) {
    for (size_t i = 0; i < count; ++i) expected[to + i] = expected[from + i] + 100;
  }

  void TearDown() override { EXPECT_EQ(queue().download(buffer), expected); }

  Program program = compiled();
  Ints expected = counting(600);
  Buffer<int> buffer = queue().upload(expected);
};

TEST_F(Slices, StartAnywhereAndMayOverlap) {
  clkit::Random random(1);
  for (int round = 0; round < 100; ++round) {
    const size_t to = random.below(300), from = round % 4 ? random.below(300) : to;
    follow(to, from, 1 + random.below(300));
  }
  run("follow", one_item, buffer.slice(1, 5), buffer, 5);
  expect_follow(1, 0, 5);
  run("follow_two", one_item, buffer.slice(2, 2), buffer.slice(1, 2));
  expect_follow(2, 1, 2);
  run("follow_by_macro", one_item, buffer.slice(8, 3), buffer.slice(7, 3));
  expect_follow(8, 7, 3);
}

TEST_F(Slices, NeedNoCopyWhereTheHeadCanBeSeenOrTheKernelCalled) {
  for (const char* name : {"follow", "follow_two", "mirror", "follow_by_macro"}) {
    const clkit::Kernel kernel = program.kernel(name);
    EXPECT_TRUE(kernel.state().offset_kernels->find(kernel.state())) << name;
  }
}

TEST_F(Slices, ReachKernelsWithLocalArraysAndConstantPointers) {
  const size_t most = device().info().constant_memory / sizeof(int);
  const Buffer<int> large = queue().upload(counting(most + 1000));
  for (const Buffer<int>& bias : {buffer.slice(599, 1), large.slice(777, 1), large.slice(5, most)}) {
    run("mirror", Range{512}, buffer.slice(3, 512), bias, nullptr);
    for (size_t start = 3; start < 515; start += 4) std::reverse(&expected[start], &expected[start + 4]);
    for (size_t i = 3; i < 515; ++i) expected[i] += bias.offset();
  }
  run("swap_by_macro", Range{200}.groups(2), buffer.slice(1, 200), buffer.slice(1, 200));
  for (size_t i = 1; i < 201; i += 2) std::swap(expected[i], expected[i + 1]);
}

TEST_F(Slices, AreAlignedForVectors) {
  for (const auto& [to, from] : {std::pair(4, 8), {1, 18}, {3, 3}}) {
    run("add_vectors", one_item, buffer.slice(to, 4), buffer.slice(from, 4));
    for (int i = 0; i < 4; ++i) expected[to + i] += expected[from + i];
  }
  run("add_vectors", one_item, buffer.slice(5, 4), buffer.slice(1, 8));
  for (int i = 0; i < 4; ++i) expected[5 + i] += expected[1 + i];
  run("negate_by_cast", one_item, buffer.slice(41, 4));
  for (int i = 41; i < 45; ++i) expected[i] *= -1;
  EXPECT_TRUE(fails_with([&] { run("add_vectors", one_item, buffer.slice(1, 4), buffer.slice(2, 4)); },
                         {"add_vectors", "16 bytes", "overlaps", "vload4"}));
}

TEST_F(Slices, AreCheckedAsBuffersAre) {
  EXPECT_TRUE(fails_with([&] { run("follow", one_item, buffer.slice(1, 1)); }, {"takes 3", "got 1"}));
  EXPECT_TRUE(fails_with([&] { run("follow", one_item, buffer.slice(1, 1).as<float>(), buffer, 1); },
                         {"`global int* out`", "float"}));
}

TEST_F(Slices, ReachProgramsThatWereSavedOrCached) {
  const ScratchFolder folder;
  const Setting home("XDG_CACHE_HOME", folder.path()), on("CLKIT_CACHE", "on");
  const char* const text = R"(kernel void follow(global int* out, global const int* in, int count) {
                                for (int i = 0; i < count; ++i) out[i] = in[i] + 100;
                              })";
  Program::from_source(device(), text).save(folder.path("saved"));
  program = Program::from_source(device(), text);
  EXPECT_TRUE(program.from_cache());
  follow(2, 1, 9);
  Program::load(device(), folder.path("saved")).save(folder.path("again"));
  program = Program::load(device(), folder.path("again"));
  follow(22, 21, 9);
}

}  // namespace
