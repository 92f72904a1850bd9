#include <clkit/base/files.hpp>
#include <clkit/tuning/tuner.hpp>
#include <support.hpp>

#include <filesystem>

namespace {

using test::device;
using test::fails_with;
using test::queue;

class Tuner : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_TRUE(mkdtemp(folder_.data()));
    setenv("CLKIT_TUNING", (folder_ + "/rows").c_str(), 1);
  }
  void TearDown() override {
    setenv("CLKIT_TUNING", earlier_.c_str(), 1);
    std::filesystem::remove_all(folder_);
  }

  clkit::TuningResult tune(clkit::Tuner& tuner) const {
    const auto launch = [&](const clkit::TunedProgram& variant) {
      queue().run(variant.kernel("count"), clkit::Range{variant.group()}.groups(variant.group()), out_);
    };
    return tuner.tune(queue(), launch, {out_},
                      [&] { return clkit::compare(queue().download(out_), std::vector{7}); });
  }

  std::string folder_ = testing::TempDir() + "/tuner-XXXXXX", earlier_ = clkit::environment("CLKIT_TUNING");
  clkit::Buffer<int> out_{device(), 1};
};

// Of those that are right, only the slow one and the last are timed, so the choice is no matter of noise.
TEST_F(Tuner, PassesOverBadVariantsAndRemembersTheBest) {
  const int delay = device().traits().simulator ? 20'000 : 20'000'000;
  const std::vector<std::string> knobs = {
      clkit::concat("EACH=2 DELAY=0 | EACH=1 DELAY=", delay,
                    " | EACH=3 DELAY=0 | EACH=4 DELAY=0 | EACH=1 DELAY=0"),
      "GROUP=1 | GROUP=1000000"};
  clkit::Tuner tuner(device(), "count", "tunable.cl", knobs);
  EXPECT_FALSE(tuner.is_tuned());
  const clkit::TuningResult result = tune(tuner);
  EXPECT_EQ(result.fields, "EACH=1 DELAY=0 GROUP=1");
  EXPECT_EQ(result.tried, 6u);
  EXPECT_EQ(result.rejected.size(), 4u) << clkit::join(result.rejected, "\n");

  clkit::Tuner later(device(), "count", "tunable.cl", knobs);
  EXPECT_TRUE(later.is_tuned());
  EXPECT_EQ(later.best()["EACH"], 1u);
  EXPECT_FALSE(clkit::Tuner(device(), "other", "tunable.cl", knobs).is_tuned());
  EXPECT_FALSE(clkit::Tuner(device(), "count", "tunable.cl", knobs, {{"MORE", 1}}).is_tuned());
  EXPECT_FALSE(clkit::Tuner(device(), "count", "memory.cl", knobs).is_tuned());

  clkit::write_file(tuner.path(), clkit::read_file(tuner.path()).substr(0, 60));
  EXPECT_FALSE(clkit::Tuner(device(), "count", "tunable.cl", knobs).is_tuned());
}

TEST_F(Tuner, SaysWhyNoVariantIsRight) {
  clkit::Tuner tuner(device(), "count", "tunable.cl", {"EACH=2 | EACH=4", "DELAY=0 GROUP=1"});
  EXPECT_TRUE(fails_with([&] { tune(tuner); }, {"no variant is right", "tunable.cl:6"}));
  EXPECT_FALSE(clkit::is_file(tuner.path()));
}

TEST_F(Tuner, RefusesMalformedKnobs) {
  for (const char* knob : {"", "EACH", "EACH=1 | 2", "EACH=1 | ECAH=2", "EACH=-1"})
    EXPECT_THROW(clkit::Tuner(device(), "count", "tunable.cl", {knob}), clkit::InputError) << knob;
}

}  // namespace
