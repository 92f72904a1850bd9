// Buffers, slices, transfers and images. The "Kernels" suites also run as on a Mali, where
// transfers go through mappings.

#include "fixtures.hpp"

#include <clkit/runtime/memory/allocation.hpp>
#include <clkit/runtime/memory/pool.hpp>
#include <clkit/runtime/queue/pinned_ring.hpp>

namespace {

using clkit::Buffer;
using clkit::concat;
using clkit::detail::memory_of;

TEST(TransferKernels, EveryLengthComesBack) {
  for (size_t count : test::awkward_sizes(5000)) {
    const Ints values = counting(count, count);
    const Buffer<int> copy(device(), count);
    queue().copy(queue().upload(values), copy);
    ASSERT_EQ(queue().download(copy), values);
  }
}

constexpr size_t pooled = 100'003;

TEST(Pool, MemoryIsReusedOnlyWhenNoCommandCanTouchIt) {
  const clkit::Queue held(device());
  const Buffer<int> copy(device(), pooled);
  clkit::UserEvent gate(device());
  cl_mem first = nullptr;
  {
    const Buffer<int> source = queue().upload(counting(pooled));
    first = memory_of(source);
    held.after({gate}).copy(source, copy);
  }
  queue().finish();
  const Buffer<int> early = queue().upload(Ints(pooled));
  gate.complete();
  EXPECT_EQ(held.download(copy), counting(pooled));
  queue().finish();
  EXPECT_NE(memory_of(early), first);
  if (clkit::detail::MemoryPool::suits(device(), copy.bytes())) {
    EXPECT_EQ(memory_of(Buffer<int>(device(), pooled)), first);
  }
}

TEST(Pool, ItIsBoundedAndLeavesAloneWhatTheBareApiHas) {
  clkit::release_freed_memory(device());
  Buffer<int>(device(), pooled).slice(0, 5).get();
  EXPECT_EQ(clkit::release_freed_memory(device()), 0);

  const uint64_t bound = std::min<uint64_t>(device().info().global_memory / 16, 1 << 30);
  for (size_t i = 0; i < 5; ++i) (void)Buffer<char>(device(), bound / 2 - i);
  EXPECT_EQ(clkit::release_freed_memory(device()),
            clkit::detail::MemoryPool::suits(device(), bound) ? bound / 2 * 2 - 7 : 0);
}

TEST(Transfer, ALargeDownloadIsWhole) {
  const Ints values = counting(3'000'001);
  EXPECT_EQ(queue().download(queue().upload(values)), values);
}

// Only a card uses the ring by itself.
TEST(Transfer, ThePinnedRingCarriesEveryPartAndNoMore) {
  using clkit::detail::PinnedRing;
  PinnedRing ring(device(), queue().get());
  const size_t block = PinnedRing::block_bytes / sizeof(int);
  for (const size_t count : {size_t{1}, block, 17 * block + 3}) {
    const Buffer<int> buffer(device(), count + 2);
    queue().fill(buffer, -7);
    Ints values = counting(count), back(count + 2);
    ring.write(values.data(), buffer.slice(1, count));
    ring.read(buffer, back.data());
    values.insert(values.begin(), -7);
    values.push_back(-7);
    EXPECT_TRUE(back == values) << count;
    EXPECT_TRUE(queue().download(buffer) == values) << count;
  }
}

TEST(TransferKernels, SlicesTouchNothingElse) {
  const Buffer<int> buffer = queue().upload(counting(10));
  const int two[] = {-1, -2};
  queue().write(two, buffer.slice(1, 2));
  queue().fill(buffer.slice(3, 5).slice(1, 1), 40);
  queue().copy(buffer.slice(1, 2), buffer.slice(7, 2));
  queue().map(buffer.slice(5, 1))[0] += 50;
  EXPECT_EQ(queue().download(buffer), (Ints{0, -1, -2, 3, 40, 55, 6, -1, -2, 9}));
  EXPECT_EQ(queue().download(buffer.slice(4, 2)), (Ints{40, 55}));
}

TEST(TransferKernels, AWriteIsThereForOtherQueuesWhenItReturns) {
  const clkit::Queue other(device());
  for (const clkit::Memory memory : {clkit::Memory::device, clkit::Memory::pinned}) {
    const Buffer<int> buffer(device(), 100'000, memory);
    queue().write(counting(buffer.size()), buffer);
    EXPECT_EQ(other.download(buffer), counting(buffer.size()));
  }
}

TEST(TransferKernels, SharedMemoryIsAllocatedForMapping) {
  const auto flags = clkit::detail::query_value<cl_mem_flags>(clGetMemObjectInfo,
                                                              Buffer<int>(device(), 1).get(), CL_MEM_FLAGS);
  EXPECT_EQ((flags & CL_MEM_ALLOC_HOST_PTR) != 0, device().info().unified_memory);
}

TEST(TransferKernels, AsynchronousOnesDoNotWaitForTheQueue) {
  using Triple = std::array<int, 3>;  // of a size that OpenCL cannot fill with
  const Buffer<int> buffer(device(), 3 * 11);
  const Ints last{7, 8, 9};
  Ints got(buffer.size());

  clkit::UserEvent gate(device());
  queue().after({gate}).fill(buffer.as<Triple>(), Triple{1, 2, 3});
  queue().write_async(last, buffer.slice(30, 3));
  const clkit::Event read = queue().read_async(buffer, got);
  EXPECT_FALSE(read.done());
  gate.complete();
  read.wait();
  for (size_t i = 0; i < got.size(); ++i) EXPECT_EQ(got[i], int(i % 3 + (i < 30 ? 1 : 7))) << i;
}

TEST(Buffers, EmptyOnesWorkEverywhere) {
  for (const Buffer<int>& empty :
       {Buffer<int>(), Buffer<int>(device(), 0), queue().upload(Ints{1}).slice(1, 0)}) {
    queue().write(Ints(), empty);
    EXPECT_TRUE(queue().fill(empty, 1).done());
    EXPECT_TRUE(queue().copy(empty, empty).done());
    EXPECT_EQ(queue().map(empty).size(), 0u);
    EXPECT_EQ(queue().download(empty), Ints());
    EXPECT_EQ(empty.get(), nullptr);
  }
}

TEST(Buffers, ImpossibleSizesAreRefusedWithBothNumbers) {
  const uint64_t limit = device().info().max_allocation;
  if (limit < SIZE_MAX) {
    EXPECT_TRUE(fails_with([&] { Buffer<char>(device(), limit + 1); }, {concat(limit + 1), concat(limit)}));
  }
  EXPECT_TRUE(fails_with([] { Buffer<int>(device(), SIZE_MAX / 4 + 2); }, {"overflows", concat(limit)}));
}

TEST(Buffers, MisuseIsRefusedAndLosesNothing) {
  const Buffer<int> buffer = queue().upload(counting(10));
  Ints nine(9);
  EXPECT_TRUE(fails_with([&] { queue().write(nine, buffer); }, {"9 elements", "room for 10"}));
  EXPECT_TRUE(fails_with([&] { queue().read(buffer, nine); }, {"10 elements", "room for 9"}));
  EXPECT_TRUE(fails_with([&] { queue().copy(buffer.slice(0, 5), buffer.slice(4, 5)); }, {"overlap"}));
  EXPECT_TRUE(fails_with([&] { buffer.slice(8, 3); }, {"3 elements", "offset 8", "of 10"}));
  EXPECT_TRUE(fails_with([&] { buffer.slice(2, SIZE_MAX); }, {"offset 2"}));
  EXPECT_TRUE(fails_with([&] { buffer.slice(1, 4).as<clkit::int4>(); }, {"multiples of 16"}));
  EXPECT_EQ(queue().download(buffer), counting(10));
}

TEST(Buffers, KernelsTakeAlignedSlicesAsSubBuffers) {
  constexpr size_t slices = 300;  // more than an allocation keeps sub-buffers for
  const size_t step = device().info().buffer_alignment / sizeof(int);
  Ints expected(slices * step);
  const Buffer<int> buffer = queue().upload(expected);
  for (size_t i = 0; i < slices; ++i) {
    queue().run(kernel("add"), one_item, buffer.slice(i * step, 1), i, 1);
    expected[i * step] = i;
  }
  EXPECT_EQ(queue().download(buffer), expected);
  EXPECT_TRUE(fails_with([&] { buffer.slice(1, 1).get(); }, {"byte 4", "whole()", "offset()"}));
}

TEST(Buffers, ASliceKeepsItsMemoryAlive) {
  const Buffer<int> slice = queue().upload(counting(10)).slice(6, 2);
  EXPECT_EQ(slice.offset(), 6u);
  EXPECT_EQ(queue().download(slice.whole()), counting(10));
}

struct Images : testing::Test {
  void SetUp() override {
    if (!device().info().has_images) GTEST_SKIP() << "the device has no images";
  }

  template <class Image, class Sampler>
  static float red_at(const Image& image, const Sampler& sampler, float x) {
    const Buffer<float> out(device(), 4);
    queue().run(kernel("look_up"), one_item, image, sampler, clkit::float2{x, 0.5f}, out);
    return queue().download(out)[0];
  }
};

TEST_F(Images, SamplersFilterAndTreatTheEdges) {
  using clkit::Edge, clkit::Filter, clkit::Sampler;
  const clkit::Image<clkit::uchar4> image(device(), 2, 1);
  queue().write(std::vector<clkit::uchar4>{{51, 0, 0, 0}, {255, 0, 0, 0}}, image);
  EXPECT_NEAR(red_at(image, Sampler(device()), -3), 0.2, 1e-6);
  EXPECT_NEAR(red_at(image, Sampler(device(), Filter::linear), 1), 0.6, 0.01);
  EXPECT_EQ(red_at(image, Sampler(device(), Filter::nearest, Edge::zero), 5), 0);
  EXPECT_NEAR(
      red_at(image, Sampler(device(), Filter::nearest, Edge::repeat, clkit::Coordinates::normalized), 1.25),
      0.2, 1e-6);
}

TEST_F(Images, AVolumeComesBack) {
  const clkit::Image<clkit::int4> volume(device(), 3, 5, 2);
  std::vector<clkit::int4> voxels(volume.size());
  for (size_t i = 0; i < voxels.size(); ++i) voxels[i].w = i;
  queue().write(voxels, volume);
  const std::vector<clkit::int4> got = queue().download(volume);
  for (size_t i = 0; i < voxels.size(); ++i) EXPECT_EQ(got[i].w, int(i));
}

TEST_F(Images, MisuseIsExplained) {
  using Picture = clkit::Image<clkit::float4>;
  const clkit::Sampler sampler(device());
  const auto widest = device().query<size_t>(CL_DEVICE_IMAGE2D_MAX_WIDTH);
  EXPECT_TRUE(fails_with([&] { Picture(device(), widest + 1, 1); }, {concat(widest + 1), concat(widest)}));
  EXPECT_TRUE(fails_with([] { Picture(device(), 0, 4); }, {"0x4"}));
  EXPECT_TRUE(fails_with([] { clkit::Image<clkit::float3>(device(), 2, 2); }, {"1, 2 or 4"}));
  EXPECT_TRUE(fails_with([] { clkit::Sampler(device(), clkit::Filter::nearest, clkit::Edge::mirror); },
                         {"normalized"}));
  EXPECT_TRUE(
      fails_with([&] { red_at(Picture(device(), 2, 2, 2), sampler, 0); }, {"image2d_t", "3-D image"}));
  EXPECT_TRUE(fails_with([&] { red_at(Buffer<float>(device(), 4), sampler, 0); }, {"image2d_t", "buffer"}));
  EXPECT_TRUE(fails_with([] { red_at(Picture(device(), 2, 2), 1, 0); }, {"sampler_t", "int 1"}));
}

}  // namespace
