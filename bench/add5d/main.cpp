#include "sum.hpp"

clkit::Verdict Sum::verify(const std::vector<float>& result) const {
  clkit::Comparison comparison;
  for (size_t i = 0; i < b_layout.shape[0] * b_layout.shape[1]; ++i) {
    for_each_in(i / b_layout.shape[1], i % b_layout.shape[1],
                [&](size_t at, size_t in_b) { comparison.add(at, result[at], a[at] + b[in_b]); });
  }
  return comparison;
}

namespace {

// The yardstick on a GPU: a copy that reads and writes as many bytes as the sum does.
bench::Contender copy_as_much(const Sum& sum, const clkit::Queue& queue) {
  if (queue.device().traits().cpu) return {};
  const size_t count = sum.bytes() / sizeof(float) / 2, part = sum.a.size();
  const clkit::Buffer<float> from(queue.device(), count), to = bench::output<float>(queue, count);
  queue.write(sum.a, from.slice(0, part));
  queue.copy(from.slice(0, count - part), from.slice(part, count - part));
  const auto check = [&sum, queue, to, part] {
    const size_t tail = to.size() - part;
    return clkit::compare(queue.download(to.slice(part, tail)), clkit::Span(sum.a.data(), tail));
  };
  return {[=] { queue.copy(from, to); }, bench::wait_for(queue), check};
}

const bench::Peer<Sum> copy("device copy", bench::Runs::on_any, copy_as_much);

}  // namespace

int main(int argc, char** argv) try {
  bench::Bench bench(argc, argv);
  const clkit::Queue& queue = bench.queue();
  const size_t outer = bench.size({1, 16, 32});
  const clkit::Shape shape = {outer, outer, 64, 64, 64};
  const std::pair<const char*, clkit::Layout> cases[] = {
      {"add5d", clkit::Layout(shape)},
      {"add5d-permuted", clkit::Layout(shape).permuted({0, 1, 4, 3, 2})},
      {"add5d-broadcast", clkit::Layout({outer, 1, 64, 1, 64}).broadcast_to(shape)}};

  std::vector<float> x, y;
  clkit::Buffer<float> a, b, c;
  for (const auto& [name, b_layout] : cases) {
    if (!bench.wants(name)) continue;
    if (x.empty()) {
      a = queue.upload(x = bench.random().uniform<float>(clkit::element_count(shape)));
      b = queue.upload(y = bench.random().uniform<float>(x.size()));
      c = bench::output<float>(queue, x.size());
    }
    const Sum sum{x, y, b_layout};
    const auto run = [&] {
      clkit::add(queue, clkit::view(a, shape), {b, sum.b_layout}, clkit::view(c, shape));
    };
    const auto check = [&] { return sum.verify(bench::take_result(queue, c)); };
    bench.compare(name, clkit::Work().bytes(sum.bytes()), sum, {run, bench::wait_for(queue), check});
  }
  return bench.finish();
} catch (...) {
  return clkit::report_failure();
}
