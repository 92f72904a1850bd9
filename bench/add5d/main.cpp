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
    return clkit::compare(queue.download(to.slice(0, part)), sum.a);
  };
  return {[=] { queue.copy(from, to); }, bench::wait_for(queue), check};
}

const bench::Peer<Sum> copy("device copy", bench::Runs::on_any, copy_as_much);

void compare(bench::Bench& bench, const std::string& name, const clkit::Layout& b_layout) {
  if (!bench.wants(name)) return;
  const clkit::Queue& queue = bench.queue();
  const clkit::Shape& shape = b_layout.shape;
  const Sum sum{bench.random().uniform<float>(b_layout.size()),
                bench.random().uniform<float>(b_layout.extent()), b_layout};
  const clkit::Buffer<float> a = queue.upload(sum.a), b = queue.upload(sum.b),
                             c = bench::output<float>(queue, a.size());
  const auto run = [&] { clkit::add(queue, clkit::view(a, shape), {b, b_layout}, clkit::view(c, shape)); };
  const auto check = [&] { return sum.verify(bench::take_result(queue, c)); };
  bench.compare(name, clkit::Work().bytes(sum.bytes()), sum, {run, bench::wait_for(queue), check});
}

/// b lacks some axes, and has two of them swapped.
void compare_drawn(bench::Bench& bench, bench::Draw& draw) {
  const clkit::Shape shape = draw.sides(5, bench.elements<float>(draw) / 2);
  std::vector<size_t> order = {0, 1, 2, 3, 4};
  const size_t first = draw.choice(5), second = draw.choice(2) ? first : draw.choice(5);
  std::swap(order[first], order[second]);
  clkit::Shape stored;
  for (const size_t axis : order) stored.push_back(draw.choice(5) == 0 ? 1 : shape[axis]);
  const std::string remark = clkit::concat(" b=", clkit::join(stored, "x"), ":", clkit::join(order, ""));
  compare(bench, bench::shape_name<float>("add5d", shape, remark),
          clkit::Layout(stored).permuted(order).broadcast_to(shape));
}

}  // namespace

int main(int argc, char** argv) try {
  bench::Bench bench(argc, argv);
  const size_t outer = bench.size({1, 16, 32});
  const clkit::Layout dense({outer, outer, 64, 64, 64});
  compare(bench, "add5d", dense);
  compare(bench, "add5d-permuted", dense.permuted({0, 1, 4, 3, 2}));
  compare(bench, "add5d-broadcast", clkit::Layout({outer, 1, 64, 1, 64}).broadcast_to(dense.shape));
  bench.sweep("add5d", [&](bench::Draw& draw) { compare_drawn(bench, draw); });
  return bench.finish();
} catch (...) {
  return clkit::report_failure();
}
