// Start-up, exit, fork, threads and the lifetimes of handles.

#include "fixtures.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <future>
#include <set>
#include <thread>

namespace {

using clkit::Buffer;
using clkit::Device;
using clkit::Program;
using clkit::Queue;
using clkit::Range;

const char* const count_source =
    "kernel void count(global int* out) { out[get_global_id(0)] = get_global_id(0); }";

template <class Work>
void on_four_threads(Work work) {
  std::vector<std::future<void>> threads;
  threads.reserve(4);
  for (size_t index = 0; index < 4; ++index) threads.push_back(std::async(std::launch::async, work, index));
  for (auto& thread : threads) thread.get();
}

/// These run in a new process, which has not used OpenCL, and whose driver has compiled nothing.
struct NewProcess : testing::Test {
  NewProcess() { testing::GTEST_FLAG(death_test_style) = "threadsafe"; }

  /// Made by the first process, which outlives the other and so removes it.
  std::optional<ScratchFolder> cache{std::getenv("FRESH_CACHE") ? std::nullopt
                                                                : std::make_optional<ScratchFolder>()};
  std::string path = cache ? cache->path() : clkit::environment("FRESH_CACHE");
  Setting shared{"FRESH_CACHE", path}, fresh{"POCL_CACHE_DIR", path};
};

TEST_F(NewProcess, ThreadsStartCompileAndLaunchAtOnce) {
  const auto work = [](size_t thread) {
    const Queue mine(Device::best());
    const clkit::Kernel count = Program::from_source(mine.device(), count_source).kernel("count");
    for (size_t round = 0; round < 20; ++round) {
      // PoCL has other code for a narrow grid than for a wide one.
      const Buffer<int> out(mine.device(), round > thread && round % 2 ? 1 << 16 : 1 << 15);
      mine.run(count, Range{out.size()}.groups(16), out);
      if (mine.download(out) != counting(out.size())) std::_Exit(1);
      if (mine.device().traits().simulator) return;
    }
  };
  EXPECT_EXIT((on_four_threads(work), std::exit(0)), testing::ExitedWithCode(0), "");
}

TEST_F(NewProcess, ExitWaitsForAGlobalQueue) {
  const auto leave_work = [] {
    static const Queue global(Device::best());
    static Ints result(64);
    const Buffer<int> out(global.device(), result.size());
    global.run(Program::from_source(global.device(), count_source).kernel("count"), Range{64}, out);
    global.read_async(out, result);
    std::atexit([] { std::fputs(result == counting(64) ? "complete" : "cut short", stderr); });
    std::exit(0);
  };
  EXPECT_EXIT(leave_work(), testing::ExitedWithCode(0), "complete");
  if (clkit::contains(clkit::environment("LD_PRELOAD"), "oclgrind")) return;  // which cannot survive this
  const Setting again("POCL_CACHE_DIR", path + "again");
  EXPECT_EXIT(std::thread(leave_work).join(), testing::ExitedWithCode(0), "");
}

TEST_F(NewProcess, ACacheThatCannotBeWrittenIsNamedAndDoneWithout) {
  const auto run = [] {
    unsetenv("POCL_CACHE_DIR");
    unsetenv("XDG_CACHE_HOME");
    setenv("HOME", "/proc/no-home", 1);
    std::exit(queue().download(queue().upload(Ints{0}))[0]);
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(0), "cannot write the folder /proc/no-home/.cache");
}

TEST(Processes, AForkedChildGetsAnErrorAndCanExit) {
  std::optional<Queue> own(device());
  std::optional<Buffer<int>> buffer = own->upload(Ints{1});
  const clkit::Event event = own->fill(*buffer, 2);
  const pid_t child = fork();
  if (child == 0) {
    alarm(30);
    const bool refused = fails_with([] { Device::best(); }, {"fork"}) &&
                         fails_with([&] { own->download(*buffer); }, {"fork"}) &&
                         fails_with([&] { Buffer<int>(buffer->device(), 1); }, {"fork"}) &&
                         fails_with([&] { event.wait(); }, {"fork"});
    own.reset();
    buffer.reset();
    std::_Exit(refused ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  EXPECT_EQ(own->download(*buffer), Ints{2});
}

template <class Handle>
Handle& moved_from(Handle&& handle) {
  const Handle taker = std::forward<Handle>(handle);
  return handle;  // NOLINT(bugprone-use-after-move): that is under test
}

TEST(Handles, AMovedBufferOrEventIsEmpty) {
  Buffer<int> buffer = queue().upload(counting(8)).slice(2, 4);
  moved_from(std::move(buffer));
  // NOLINTBEGIN(bugprone-use-after-move)
  EXPECT_EQ(queue().download(buffer), Ints());
  EXPECT_EQ(buffer.get(), nullptr);
  EXPECT_TRUE(
      fails_with([&] { queue().run(kernel("add"), one_item, buffer, 1, 1); }, {"values", "moved from"}));
  // NOLINTEND(bugprone-use-after-move)
  buffer = queue().upload(Ints{5});
  EXPECT_TRUE(moved_from(queue().run(kernel("add"), one_item, buffer, 1, 1)).done());
  EXPECT_EQ(queue().download(buffer), Ints{6});
}

TEST(Handles, OtherMovedOnesSaySo) {
  EXPECT_TRUE(fails_with([] { moved_from(Queue(device())).finish(); }, {"Queue", "moved from"}));
  EXPECT_TRUE(fails_with([] { queue().run(moved_from(kernel("add")), one_item); }, {"Kernel", "moved from"}));
  EXPECT_TRUE(fails_with([] { moved_from(Program(device(), "kernels/launches.cl")).kernel("add"); },
                         {"Program", "moved from"}));
  if (!device().info().has_images) return;
  EXPECT_TRUE(fails_with([] { queue().download(moved_from(clkit::Image<clkit::float4>(device(), 2, 2))); },
                         {"Image", "moved from"}));
  EXPECT_TRUE(fails_with([] { moved_from(clkit::Sampler(device())).get(); }, {"Sampler", "moved from"}));
}

TEST(Handles, AQueueEndsAfterAllOfItsWorkThatCanRun) {
  const Ints values = counting(1 << 20);
  const Buffer<int> buffer = queue().upload(values);
  clkit::UserEvent gate(device());
  const Queue held(device());
  const clkit::Event behind_gate = held.after({gate}).marker();
  for (const clkit::Event& then : {clkit::Event(), queue().marker(), behind_gate}) {
    if (then.get() == behind_gate.get() && device().traits().simulator)
      continue;  // it would finish the queue
    Ints got(values.size());
    clkit::Event read;
    {
      const Queue own(device());
      for (int i = 0; i < 20; ++i) read = own.read_async(buffer, got);
      own.after({then});
    }
    EXPECT_EQ(got.back(), values.back());
    read.wait();
  }
  gate.complete();
}

TEST(Ranges, NewSizesShareFewGroups) {
  if (!device().traits().cpu || !device().traits().caches_programs)
    GTEST_SKIP() << "only PoCL compiles for each";
  const Buffer<int> sizes(device(), 6);
  std::set<int> groups;
  for (int n = 1000; n < 1200; ++n) {
    queue().run(kernel("measure"), Range{n}, sizes);
    const Ints got = queue().download(sizes);
    ASSERT_EQ(got[0], n);
    groups.insert(got[3]);
  }
  EXPECT_LE(groups.size(), 3u);
}

}  // namespace
