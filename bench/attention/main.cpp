// The attention sample's best step for the device. torch_peer.py has the same cases.

#include "heads.hpp"

namespace {

clkit::Action best_step(const clkit::Queue& queue, const Arrays& arrays) {
  if (queue.device().traits().nvidia_sm < 80) return portable_attention(queue, arrays);
  try {
    return wgmma_attention(queue, arrays);
  } catch (const clkit::Unsupported&) {
    return mma_attention(queue, arrays);
  }
}

void compare(bench::Bench& bench, const std::string& name, size_t width, bool causal) {
  if (!bench.wants(name)) return;
  const clkit::Queue& queue = bench.queue();
  const size_t length = bench.size({77, 1024, 4096});
  const Heads heads(bench, {bench.size({2, 8, 128}), length, length, width, causal});
  const auto check = [&] {
    return heads.verify(bench::take_result(queue, heads.arrays.out), queue.device().traits().nvidia_sm >= 80);
  };
  bench.compare(name, clkit::Work().items(heads.problem.sizes.operations(), "FLOP"), heads,
                {best_step(queue, heads.arrays), bench::wait_for(queue), check});
}

}  // namespace

int main(int argc, char** argv) try {
  bench::Bench bench(argc, argv);
  compare(bench, "attention", 128, /*causal*/ false);
  compare(bench, "attention-causal", 128, /*causal*/ true);
  compare(bench, "attention-64", 64, /*causal*/ false);
  return bench.finish();
} catch (...) {
  return clkit::report_failure();
}
