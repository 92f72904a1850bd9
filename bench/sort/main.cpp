#include "sorting.hpp"

#include <clkit/algo/sort/sort.hpp>

namespace {

template <class T, bool pairs = false>
void compare(bench::Bench& bench, const std::string& name, size_t n) {
  if (!bench.wants(name)) return;
  const Sorting<T> sorting(bench, n, pairs);
  const clkit::Queue& queue = bench.queue();
  const auto run = [&] {
    pairs ? clkit::sort_by_key(queue, sorting.device_keys, sorting.device_payload)
          : clkit::sort(queue, sorting.device_keys);
  };
  bench.compare(name, {}, sorting, sorting.on_device(queue, run));
}

}  // namespace

int main(int argc, char** argv) try {
  bench::Bench bench(argc, argv);
  bench::compare_values(bench, "sort", compare<uint32_t>, compare<uint64_t>);
  compare<uint32_t, true>(bench, "sort-pairs", bench::usual_count(bench) / 2);
  bench.sweep("sort-pairs", [&](bench::Draw& draw) {
    const size_t n = draw.side_near(bench.elements<uint64_t>(draw));
    compare<uint32_t, true>(bench, bench::shape_name<uint32_t>("sort-pairs", {n}), n);
  });
  return bench.finish();
} catch (...) {
  return clkit::report_failure();
}
