// The other side is a program on opencl.hpp, and CLBlast.

#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>

#include <clkit/algorithms.hpp>
#include <clkit/runtime/workspace.hpp>
#include <support.hpp>

#include <clblast_c.h>

#include <algorithm>
#include <numeric>
#include <thread>

namespace {

using clkit::Buffer;
using clkit::Queue;
using test::fails_with;
using Floats = std::vector<float>;

const char* const source = R"(
  kernel void shift(global const float* in, global float* out) { out[get_global_id(0)] = in[get_global_id(0)] + 1; }
  kernel void corner(read_only image2d_t image, global float* out) { *out = read_imagef(image, (int2)(2, 1)).x; })";

Floats counting(size_t count, float first = 0) {
  Floats values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

struct Host {
  explicit Host(cl_command_queue_properties properties = 0) : queue(context, device, properties) {}

  cl::Buffer buffer(Floats values, cl_mem_flags flags = CL_MEM_READ_WRITE) const {
    return {context, flags | CL_MEM_COPY_HOST_PTR, values.size() * sizeof(float), values.data()};
  }
  Floats read(const cl::Buffer& buffer) const {
    Floats values(buffer.getInfo<CL_MEM_SIZE>() / sizeof(float));
    queue.enqueueReadBuffer(buffer, CL_TRUE, 0, values.size() * sizeof(float), values.data());
    return values;
  }

  cl::Device device{test::device().get(), true};
  cl::Context context{device};
  cl::CommandQueue queue;
};

/// Most tests share a context, and so its compiled programs.
const Host& host() {
  static const Host& shared = *new Host;
  return shared;
}

Buffer<float> adopt(const Queue& queue, const cl::Buffer& buffer) {
  return Buffer<float>::adopt(queue.device(), buffer());
}

clkit::Kernel kernel(const Queue& queue, const char* name) {
  return clkit::Program::from_source(queue.device(), source).kernel(name);
}

cl::Buffer part_of(cl::Buffer whole, size_t offset, size_t count) {
  const cl_buffer_region region{offset * sizeof(float), count * sizeof(float)};
  return whole.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region);
}

/// A driver may let go of a command's objects a little after the command ends.
bool comes_true(const clkit::Callback<bool>& condition) {
  for (int i = 0; i < 5000 && !condition(); ++i) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  return condition();
}

TEST(Adopt, GivesEveryReferenceBack) {
  const Host host;
  const cl::Buffer whole = host.buffer(counting(4096)), part = part_of(whole, 1024, 1024);
  cl::UserEvent event(host.context);
  event.setStatus(CL_COMPLETE);  // or NVIDIA's driver waits for it when it is released
  const auto counts = [&] {
    return std::vector{host.context.getInfo<CL_CONTEXT_REFERENCE_COUNT>(),
                       host.queue.getInfo<CL_QUEUE_REFERENCE_COUNT>(),
                       whole.getInfo<CL_MEM_REFERENCE_COUNT>(), part.getInfo<CL_MEM_REFERENCE_COUNT>(),
                       event.getInfo<CL_EVENT_REFERENCE_COUNT>()};
  };
  const std::vector<cl_uint> before = counts();
  {
    const Queue queue = Queue::adopt(host.queue());
    const Buffer<float> buffer = adopt(queue, part);
    const clkit::Event adopted = clkit::Event::adopt(queue.device(), event());
    for (size_t i = 0; i < before.size(); ++i) EXPECT_GT(counts()[i], before[i]) << i;
    EXPECT_EQ(queue.device().context(), host.context());
    EXPECT_EQ(buffer.get(), part());
    EXPECT_EQ(adopted.get(), event());
  }
  EXPECT_EQ(counts(), before);

  {
    const Queue queue = Queue::adopt(host.queue());
    EXPECT_EQ(clkit::reduce(queue, adopt(queue, part), clkit::Operator::max()), 2047);
  }
  clkit::release_programs();
  // PoCL's queue keeps the event of its last command, and a buffer that of its last use.
  for (size_t i = 2; i < before.size(); ++i)
    EXPECT_TRUE(comes_true([&] { return counts()[i] == before[i]; })) << i;
}

TEST(Adopt, OutlivesTheOwnersHandles) {
  std::optional<Host> host(std::in_place);
  const Queue queue = Queue::adopt(host->queue());
  const Buffer<float> buffer = adopt(queue, part_of(host->buffer(counting(2048)), 1024, 3));
  host.reset();
  EXPECT_EQ(queue.download(buffer), counting(3, 1024));
}

TEST(Adopt, KnowsWhatItHasSeen) {
  const Queue queue = Queue::adopt(host().queue());
  EXPECT_EQ(&Queue::adopt(host().queue()).state(), &queue.state());
  EXPECT_EQ(clkit::Device::adopt(host().context()), queue.device());
  EXPECT_NE(queue.device(), test::device());
  EXPECT_EQ(clkit::Device::adopt(test::device().context()), test::device());

  const Buffer<float> own(test::device(), 2048);
  const auto again = Buffer<float>::adopt(test::device(), own.slice(1024, 8).get());
  EXPECT_TRUE(again.overlaps(own.slice(1031, 1)));
  EXPECT_FALSE(again.overlaps(own.slice(0, 1024)));
}

TEST(Adopt, KeepsProgramsForAFewIdleContexts) {
  const clkit::TuningTable table{"adopted", "", {{"portable", "nothing.cl", ""}}};
  const auto program_of = [&](const Host& host) {
    const Queue queue = Queue::adopt(host.queue());
    cl::Program program(clkit::tuned_program(queue.device(), table).program().get(), true);
    EXPECT_EQ(program.getInfo<CL_PROGRAM_CONTEXT>()(), host.context());
    return program;
  };
  const Host first;
  const auto references = [&] { return first.context.getInfo<CL_CONTEXT_REFERENCE_COUNT>(); };
  const cl_uint before = references();
  EXPECT_EQ(program_of(first)(), program_of(first)());
  EXPECT_GT(references(), before);
  clkit::release_programs();
  EXPECT_EQ(references(), before);

  program_of(first);
  for (int i = 0; i < 6; ++i) program_of(Host());  // the later ones may get the addresses of the earlier
  EXPECT_EQ(references(), before);
}

class AdoptInOrder : public testing::TestWithParam<cl_command_queue_properties> {};

// Nothing can run before the gate opens, so the debug build must not wait either.
TEST_P(AdoptInOrder, WorkLiesBetweenTheOwnersCommands) {
  if (test::device().traits().simulator) GTEST_SKIP() << "Oclgrind's flush waits for user events";
  if (GetParam() & ~host().device.getInfo<CL_DEVICE_QUEUE_PROPERTIES>()) GTEST_SKIP() << "no such queue";
  const cl::CommandQueue theirs(host().context, host().device, GetParam());
  const Queue queue = Queue::adopt(theirs());
  const Floats expected = counting(5000), reversed(expected.rbegin(), expected.rend());
  const cl::Buffer memory = host().buffer(Floats(5000));
  Floats result(5000);

  cl::UserEvent gate(host().context);
  const std::vector<cl::Event> gates{gate};
  theirs.enqueueWriteBuffer(memory, CL_FALSE, 0, 20000, reversed.data(), &gates);
  const clkit::Event sorted = clkit::sort(queue, adopt(queue, memory));
  theirs.enqueueReadBuffer(memory, CL_FALSE, 0, 20000, result.data());
  EXPECT_FALSE(sorted.done());
  gate.setStatus(CL_COMPLETE);
  theirs.finish();
  EXPECT_EQ(result, expected);
}

INSTANTIATE_TEST_SUITE_P(Queues, AdoptInOrder, testing::Values(0, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE));

TEST(Adopt, AnEventIsNotHeldUpByTheOwnersLaterCommands) {
  if (test::device().traits().simulator) GTEST_SKIP() << "Oclgrind's flush waits for user events";
  const Queue queue = Queue::adopt(host().queue()), other(queue.device());
  const Buffer<float> buffer(queue.device(), 4);
  const clkit::Event filled = queue.fill(buffer, 1);
  cl::UserEvent gate(host().context);
  const std::vector<cl::Event> gates{gate};
  host().queue.enqueueBarrierWithWaitList(&gates);
  EXPECT_TRUE(comes_true([&] { return filled.done(); }));

  const clkit::Event later = other.after({clkit::Event::adopt(queue.device(), gate())}).fill(buffer, 2);
  EXPECT_FALSE(later.done());
  gate.setStatus(CL_COMPLETE);
  EXPECT_EQ(other.download(buffer), Floats(4, 2));
}

TEST(Adopt, SeesOverlapsBetweenSubBuffers) {
  const Queue queue = Queue::adopt(host().queue());
  const cl::Buffer whole = host().buffer(counting(4096));
  const Buffer<float> low = adopt(queue, part_of(whole, 0, 2048)),
                      middle = adopt(queue, part_of(whole, 1024, 2048)),
                      high = adopt(queue, part_of(whole, 2048, 2048));
  EXPECT_TRUE(fails_with([&] { clkit::copy(queue, low, middle); }, {"overlap"}));
  EXPECT_TRUE(fails_with([&] { queue.copy(middle, high); }, {"overlap"}));
  EXPECT_TRUE(fails_with([&] { clkit::copy(queue, adopt(queue, whole).slice(1, 2048), high); }, {"overlap"}));

  clkit::copy(queue, low.slice(1024, 1024), middle.slice(0, 1024));  // the very same places
  clkit::copy(queue, clkit::view(low, {1024}, {2}), clkit::view(middle.slice(1, 2047), {1024}, {2}));
  EXPECT_EQ(host().read(whole)[1027], 2);
  queue.run(kernel(queue, "shift"), clkit::Range{8}, low.slice(3, 8), high.slice(1029, 8));
  EXPECT_EQ(queue.download(adopt(queue, whole).slice(2048 + 1029, 8)), counting(8, 4));
}

// The host's memory is less aligned than any of the driver's.
TEST(Adopt, EveryAlgorithmGivesWhatItDoesOnOwnMemory) {
  constexpr size_t side = 64, count = side * side;
  using Square = clkit::View<float>;
  using Algorithm = void (*)(const Queue&, const Square&, const Square&);
  const Algorithm algorithms[] = {
      [](auto& queue, auto& in, auto& out) { clkit::add(queue, in, in.transposed(), out); },
      [](auto& queue, auto& in, auto& out) { clkit::gemm(queue, in, in, out); },
      [](auto& queue, auto& in, auto& out) { clkit::gemv(queue, in, in.at(0, 0), out.at(0, 1)); },
      [](auto& queue, auto& in, auto& out) { clkit::inclusive_scan(queue, in.buffer, out.buffer); },
      [](auto& queue, auto& in, auto& out) { clkit::select(queue, in.buffer, out.buffer, "x > 0"); },
      [](auto& queue, auto& in, auto& out) {
        clkit::sort(queue.after({queue.copy(in.buffer, out.buffer)}), out.buffer);
      },
      [](auto& queue, auto& in, auto& out) { clkit::invert(queue, in, out); },
      [](auto& queue, auto& in, auto& out) {
        clkit::histogram(queue, in.buffer, Buffer<uint32_t>(out.buffer.slice(0, 16)), -1, 1);
      },
      [](auto& queue, auto& in, auto& out) {
        clkit::fft(queue, Buffer<clkit::float2>(in.buffer), Buffer<clkit::float2>(out.buffer));
      },
      [](auto& queue, auto& in, auto& out) {
        clkit::convolve_separable(queue, in, out, in.buffer.slice(0, 3), in.buffer.slice(3, 3));
      }};

  const Queue queue = Queue::adopt(host().queue());
  Floats values = clkit::Random(1).uniform<float>(count), storage(2 * count + 64);
  float* start = storage.data();
  while (reinterpret_cast<uintptr_t>(start) % 64 != 8) ++start;
  std::copy(values.begin(), values.end(), start);
  const cl::Buffer in(host().context, CL_MEM_USE_HOST_PTR | CL_MEM_READ_ONLY, count * sizeof(float), start),
      out(host().context, CL_MEM_USE_HOST_PTR, count * sizeof(float), start + count);
  const Buffer<float> own_in = queue.upload(values), own_out(queue.device(), count);

  for (const Algorithm& algorithm : algorithms) {
    for (const Buffer<float>& each : {own_out, adopt(queue, out)}) queue.fill(each, 0);
    algorithm(queue, {own_in, {side, side}}, {own_out, {side, side}});
    algorithm(queue, {adopt(queue, in), {side, side}}, {adopt(queue, out), {side, side}});
    EXPECT_NE(host().read(out), Floats(count)) << &algorithm - algorithms;
    EXPECT_TRUE(test::passes(clkit::compare(host().read(out), queue.download(own_out), {1e-4, 1e-4})))
        << &algorithm - algorithms;
  }
}

TEST(Adopt, TakesImages) {
  if (!test::device().info().has_images) GTEST_SKIP() << "no images";
  const Queue queue = Queue::adopt(host().queue());
  Floats pixels = counting(6);
  const cl::Image2D theirs(host().context, CL_MEM_COPY_HOST_PTR, {CL_R, CL_FLOAT}, 3, 2, 0, pixels.data());
  const auto image = clkit::Image<float>::adopt(queue.device(), theirs());
  EXPECT_EQ(image.width(), 3u);
  EXPECT_EQ(queue.download(image), pixels);
  const Buffer<float> corner(queue.device(), 1);
  queue.run(kernel(queue, "corner"), clkit::Range{1}, image, corner);
  EXPECT_EQ(queue.download(corner)[0], 5);

  EXPECT_TRUE(fails_with([&] { clkit::Image<clkit::uchar4>::adopt(queue.device(), theirs()); }, {"uchar4"}));
  EXPECT_TRUE(fails_with([&] { Buffer<float>::adopt(queue.device(), theirs()); }, {"Image::adopt"}));
  EXPECT_TRUE(
      fails_with([&] { clkit::Image<float>::adopt(queue.device(), corner.get()); }, {"no 2-D or 3-D"}));
}

TEST(Adopt, RefusesWhatCannotWork) {
  const Queue queue = Queue::adopt(host().queue());
  const cl::Buffer three = host().buffer(counting(3)), fixed = host().buffer(counting(3), CL_MEM_READ_ONLY);
  EXPECT_TRUE(fails_with([] { Queue::adopt(nullptr); }, {"Queue::adopt", "null"}));
  EXPECT_TRUE(Buffer<float>::adopt(queue.device(), nullptr).empty());
  EXPECT_TRUE(fails_with([&] { adopt(test::queue(), three); }, {"another context"}));
  EXPECT_TRUE(fails_with([&] { test::queue().download(adopt(queue, three)); }, {"another context"}));
  EXPECT_TRUE(
      fails_with([&] { clkit::Event::adopt(test::device(), queue.marker().get()); }, {"another context"}));
  EXPECT_TRUE(fails_with([&] { Buffer<double>::adopt(queue.device(), three()); }, {"12 bytes as double"}));
  EXPECT_TRUE(fails_with([&] { clkit::sort(queue, adopt(queue, fixed)); }, {"CL_MEM_READ_ONLY"}));
  EXPECT_EQ(three.getInfo<CL_MEM_REFERENCE_COUNT>(), 1u);
}

// tests/test_interop.py runs these two with the settings that they need.
TEST(AdoptWithSettings, DISABLED_TheDebugBuildFindsAnOverrun) {
  const Queue queue = Queue::adopt(host().queue());
  const Buffer<float> in = adopt(queue, host().buffer(counting(9), CL_MEM_HOST_NO_ACCESS)),
                      out = adopt(queue, host().buffer(Floats(8)));
  EXPECT_TRUE(fails_with([&] { queue.run(kernel(queue, "shift"), clkit::Range{9}, in, out); }, {"out[8]"}));
}

TEST(AdoptWithSettings, DISABLED_AContextOfTwoDevices) {
  std::vector<cl::Device> devices;
  cl::Platform(host().device.getInfo<CL_DEVICE_PLATFORM>()).getDevices(CL_DEVICE_TYPE_ALL, &devices);
  if (devices.size() != 2) GTEST_SKIP() << "needs PoCL";
  const cl::Context context(devices);
  EXPECT_TRUE(fails_with([&] { clkit::Device::adopt(context()); }, {"2 devices"}));
  EXPECT_TRUE(
      fails_with([&] { clkit::Device::adopt(cl::Context(devices[0])(), devices[1]()); }, {"not one of"}));
  for (const cl::Device& device : devices) {
    const Queue queue(clkit::Device::adopt(context(), device()));
    EXPECT_NE(clkit::Program::from_source(queue.device(), source).binary(), "");
    const Buffer<float> values = queue.upload(counting(8));
    queue.run(kernel(queue, "shift"), clkit::Range{8}, values, values);
    EXPECT_EQ(queue.download(values), counting(8, 1));
  }
}

TEST(Adopt, TakesTurnsWithClblast) {
  const Queue queue = Queue::adopt(host().queue());
  const cl::Buffer x = host().buffer(counting(1000));
  const Buffer<float> y(queue.device(), 1000);
  queue.fill(y, 1);
  cl_command_queue raw = queue.get();
  ASSERT_EQ(CLBlastSaxpy(999, 2, x(), 0, 1, y.parent(), y.slice(1, 999).offset(), 1, &raw, nullptr),
            CLBlastSuccess);
  EXPECT_EQ(clkit::reduce(queue, y), 1000 + 998 * 999);
}

}  // namespace
