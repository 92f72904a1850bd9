#include <clkit/algorithms.hpp>
#include <clkit/sample.hpp>

namespace {

using Words = clkit::Buffer<uint32_t>;

/// Scans each block, then the blocks' totals in the same way, and adds those to the blocks.
struct BlockScan {
  clkit::Kernel scan_blocks, add_carries;
  size_t group, block;

  void operator()(const clkit::Queue& queue, const Words& in, const Words& out) const {
    const size_t blocks = clkit::divide_up(in.size(), block);
    const clkit::Range range = clkit::Range{blocks * group}.groups(group);
    clkit::Workspace workspace(queue);
    const Words totals = workspace.take<uint32_t>(blocks);

    queue.run(scan_blocks, range, in, in.size(), out, totals);
    if (blocks <= 1) return;
    (*this)(queue, totals, totals);
    queue.run(add_carries, range, out, out.size(), block, totals);
  }
};

}  // namespace

int main(int argc, char** argv) try {
  clkit::Sample sample(argc, argv, "Computes prefix sums, and compacts an array with them.");
  const clkit::Queue& queue = sample.queue();
  const size_t n = sample.size({3001, 1 << 22, 1 << 26});

  const std::vector<uint32_t> values = sample.random().uniform<uint32_t>(n);
  const Words in = queue.upload(values), out = sample.output<uint32_t>(n), places(sample.device(), n);
  const clkit::Buffer<uint64_t> count = sample.output<uint64_t>(1);

  std::vector<uint32_t> sums(n), odd;
  for (size_t i = 0; i < n; ++i) {
    sums[i] = i == 0 ? 0 : sums[i - 1] + values[i - 1];
    if (values[i] % 2) odd.push_back(values[i]);
  }

  const size_t group = sample.device().traits().group_size, run = 11;
  const clkit::Program scans(sample.device(), "scan.cl", {{"GROUP", group}, {"RUN", run}});
  const auto step = [&](const char* kernel, size_t values_each) {
    const BlockScan scan{scans.kernel(kernel), scans.kernel("add_carries"), group, group * values_each};
    return [&, scan] { scan(queue, in, out); };
  };
  clkit::Ladder ladder(sample);
  ladder.add("doubling", step("scan_doubling", 1));
  ladder.add("tree", step("scan_tree", 2));
  ladder.add("runs", step("scan_runs", run));
  ladder.add("library", [&] { clkit::exclusive_scan(queue, in, out); });

  const clkit::Program compaction(sample.device(), "compact.cl");
  const auto compact = [&] {
    queue.run(compaction.kernel("flag_odd"), clkit::cover(n), in, n, places);
    clkit::exclusive_scan(queue, places, places);
    queue.run(compaction.kernel("scatter_odd"), clkit::cover(n), in, n, places, out, count);
  };
  const auto check_odd = [&] {
    const size_t kept = std::min<uint64_t>(queue.download(count)[0], n);
    return clkit::compare(queue.download(out.slice(0, kept)), odd);
  };
  const clkit::Work copy_odd = clkit::Work().bytes(4.0 * (n + odd.size()));
  ladder.add("compact", compact).check(check_odd).work(copy_odd);
  ladder.add("select", [&] { clkit::select(queue, in, out, "x % 2", count); })
      .check(check_odd)
      .work(copy_odd);

  ladder.check({out, count}, [&] { return clkit::compare(queue.download(out), sums); });
  ladder.time(clkit::Work().bytes(2.0 * in.bytes()));
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
