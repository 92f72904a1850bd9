// The second build that Hopper's own instructions need, and what happens when a driver refuses it.

#include "exact.hpp"

#include <clkit/runtime/program/sm90a.hpp>
#include <clkit/tuning/tuning.hpp>

namespace {

using clkit::detail::ptx_for_sm90a;

TEST(Sm90a, TheTargetChangesAndHiddenInstructionsAppear) {
  const std::string edited =
      ".target sm_90a, texmode_independent\n\t// a comment\n\twgmma.fence.sync.aligned;\n";
  EXPECT_EQ(ptx_for_sm90a(
                ".target sm_90, texmode_independent\n\t// a comment\n\t//sm_90a wgmma.fence.sync.aligned;\n"),
            edited);
  EXPECT_EQ(ptx_for_sm90a(edited), edited);
}

TEST(Sm90a, AKernelThatTradesRegistersGetsAKnownNumberOfThem) {
  EXPECT_EQ(ptx_for_sm90a(")\n.reqntid 384, 1, 1\n{ //sm_90a setmaxnreg.dec"),
            ")\n.minnctapersm 1\n.reqntid 384, 1, 1\n{ setmaxnreg.dec");
}

TEST(Sm90a, ADriverThatWouldMisreadTmaStridesIsRefused) {
  const std::string body = "\n//sm_90a tensormap.replace.tile.global_stride";
  EXPECT_TRUE(test::fails_with<clkit::Unsupported>([&] { ptx_for_sm90a(".version 8.4" + body); },
                                                   {"PTX 8.4", "8.5"}));
  EXPECT_NO_THROW(ptx_for_sm90a(".version 8.5" + body));
  EXPECT_NO_THROW(ptx_for_sm90a(".version 10.0" + body));
}

TEST(Sm90a, TheHeadersCompileOnEveryDevice) {
  const char* source =
      "#include <clkit/cl/tensor_cores.h>\n"
      "kernel void third(global ushort* bits) { *bits = clkit_to_bfloat16(1.0f / 3); }";
  const auto bits = test::poisoned<uint16_t>(1);
  test::queue().run(clkit::Program::from_source(test::device(), source).kernel("third"), clkit::Range{1},
                    bits);
  EXPECT_EQ(test::queue().download(bits)[0], 0x3eab);
}

template <class T>
[[noreturn]] void multiply_twice_with_row(const char* table, const char* file, const char* fields) try {
  clkit::force_row(test::device(), table, file, fields);
  testing::internal::CaptureStderr();
  const bool right = test::is_exact<T>({56, 64, 72}) && test::is_exact<T>({48, 56, 40});
  const std::vector<std::string> notices = clkit::split(testing::internal::GetCapturedStderr(), "\n");
  std::fprintf(stderr, "%zu notice: %s", notices.size(), clkit::join(notices).c_str());
  std::exit(right ? 0 : 1);
} catch (...) {
  testing::internal::GetCapturedStderr();
  std::exit(clkit::report_failure());
}

// In a process of its own, since the refusal is remembered.
TEST(Sm90a, GemmFallsBackToMmaAndSaysSoOnce) {
  if (test::device().traits().nvidia_sm != 90) GTEST_SKIP() << "only Hopper has a second build";
  testing::FLAGS_gtest_death_test_style = "threadsafe";
  EXPECT_EXIT(multiply_twice_with_row<clkit::half>("wgmma-64x64", "../../../refused.cl", "GROUP=32"),
              testing::ExitedWithCode(0),
              "1 notice: clkit: gemm uses Ampere's kernels.*refuses code for sm_90a");
}

TEST(Sm90a, GemmFallsBackIfTheDriverAllowsTooLittleLocalMemory) {
  if (test::device().traits().nvidia_sm != 90) GTEST_SKIP() << "only Hopper's kernels ask for much";
  testing::FLAGS_gtest_death_test_style = "threadsafe";
  const char* too_large = "GROUP=64 TILE_M=32 TILE_N=32 WARP_M=16 WARP_N=32 STAGE_BYTES=128 STAGES=28 BAND=1";
  EXPECT_EXIT(multiply_twice_with_row<double>("hopper-double-32x32", "gemm_mma.cl", too_large),
              testing::ExitedWithCode(0),
              "1 notice: clkit: gemm uses Ampere's kernels.*too little local memory");
}

}  // namespace
