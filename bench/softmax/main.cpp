// The softmax sample's last step. torch_peer.py has the same cases.

#include "../../src/softmax/softmax.hpp"
#include "scores.hpp"

namespace {

void compare(bench::Bench& bench, const std::string& name, size_t columns) {
  if (!bench.wants(name)) return;
  const Scores scores(bench, columns);
  const Softmax softmax(bench.device(), columns);
  const auto run = [&] { softmax(bench.queue(), scores.device_in, scores.device_out); };
  bench.compare(name, clkit::Work().bytes(2.0 * scores.device_in.bytes()), scores,
                bench::on_queue(bench.queue(), scores, run));
}

}  // namespace

int main(int argc, char** argv) try {
  bench::Bench bench(argc, argv);
  compare(bench, "softmax", 8192);
  compare(bench, "softmax-short", 128);
  compare(bench, "softmax-long", 100000);
  return bench.finish();
} catch (...) {
  return clkit::report_failure();
}
