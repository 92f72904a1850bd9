// tests/test_fallback.py has a driver refuse the library's own rows.

#include <clkit/base/files.hpp>
#include <clkit/runtime/workspace.hpp>
#include <clkit/tuning/kernel_table.hpp>
#include <support.hpp>

namespace {

using test::device;
using test::fails_with;
using test::queue;
using Rows = clkit::KernelTable<clkit::Buffer<int>>;

clkit::Event count(const clkit::Queue& queue, const clkit::TunedProgram& program,
                   const clkit::Buffer<int>& out) {
  return queue.run(program.kernel("count"), clkit::Range{1}.groups(1), out);
}

/// Writes the output or else scratch memory, and then meets a refusal.
template <bool WritesOutput>
clkit::Event count_and_fail(const clkit::Queue& queue, const clkit::TunedProgram& program,
                            const clkit::Buffer<int>& out) {
  clkit::Workspace workspace(queue);
  count(queue, program, WritesOutput ? out : workspace.take<int>(1));
  throw clkit::detail::LaunchRefused("not today", CL_OUT_OF_RESOURCES, program.program().get());
}

class Fallback : public testing::Test {
 protected:
  void SetUp() override { setenv("CLKIT_FALLBACK", "on", 1); }
  void TearDown() override { setenv("CLKIT_FALLBACK", earlier_.c_str(), 1); }

  static Rows table(const char* name, Rows::Row first) {
    return {name, "", {first, {"portable", {"tunable.cl", count}, "EACH=1 DELAY=0 GROUP=1"}}};
  }

  std::string earlier_ = clkit::environment("CLKIT_FALLBACK");
  clkit::Buffer<int> out_ = test::poisoned<int>(1);
};

TEST_F(Fallback, StartsAgainIfOnlyScratchWasWritten) {
  table("retried", {"portable", {"tunable.cl", count_and_fail<false>}, "EACH=4 DELAY=0 GROUP=1"})
      .run(queue(), out_);
  EXPECT_EQ(queue().download(out_)[0], 7);
  EXPECT_TRUE(clkit::contains(clkit::join(clkit::fallbacks()), "retried uses slower kernels"));
}

TEST_F(Fallback, NeverBuildsOnHalfDoneWork) {
  const Rows rows = table("half-done", {"portable", {"tunable.cl", count_and_fail<true>}, "EACH=4 DELAY=1"});
  EXPECT_TRUE(fails_with([&] { rows.run(queue(), out_); }, {"not today", "output is undefined"}));
  rows.run(queue(), out_);
  EXPECT_EQ(queue().download(out_)[0], 7);
}

TEST_F(Fallback, LeavesAMistakeInTheProjectsFileToItsAuthor) {
  const Rows rows = table("mistaken", {"portable", {"tunable.cl", count}, "EACH=2 DELAY=0"});
  EXPECT_TRUE(fails_with([&] { rows.run(queue(), out_); }, {"tunable.cl:6"}));
}

}  // namespace
