#include "sum.hpp"

#include <clkit/algo/reduce/reduce.hpp>

namespace {

template <class T>
void compare(bench::Bench& bench, const std::string& name, size_t n) {
  const clkit::Queue& queue = bench.queue();
  const Sum<T> sum(bench, n);
  const clkit::Buffer<T> result = bench::output<T>(queue, 1);
  bench.compare(name, clkit::Work().bytes(sum.device_values.bytes()), sum,
                {[&] { clkit::reduce(queue, sum.device_values, result); }, bench::wait_for(queue),
                 [&] { return sum.verify(bench::take_result(queue, result)); }});
}

}  // namespace

int main(int argc, char** argv) try {
  bench::Bench bench(argc, argv);
  bench::compare_values(bench, "reduce", compare<uint32_t>, compare<uint64_t>);
  return bench.finish();
} catch (...) {
  return clkit::report_failure();
}
