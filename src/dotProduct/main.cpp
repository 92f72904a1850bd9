#include <clkit/algorithms.hpp>
#include <clkit/sample.hpp>

int main(int argc, char** argv) try {
  clkit::Sample sample(argc, argv, "Computes the dot product of two vectors.");
  const clkit::Queue& queue = sample.queue();
  const size_t n = sample.size({5001, 1 << 23, 1 << 26});

  // Odd numbers from -7 to 7. Their sums stay far below 2^24, up to which a float holds every whole number.
  const auto odd_numbers = [&] {
    std::vector<float> numbers(n);
    for (float& number : numbers) number = 2.0f * sample.random().below(8) - 7;
    return numbers;
  };
  const std::vector<float> x = odd_numbers(), y = odd_numbers();
  const clkit::Buffer<float> a = queue.upload(x), b = queue.upload(y), result = sample.output<float>(1);

  const size_t group = sample.device().traits().group_size, products_each = 32;
  const size_t groups = clkit::divide_up(n, group * products_each);
  const clkit::Buffer<float> partials = sample.output<float>(groups);
  const clkit::Kernel partial_dots = clkit::Program(sample.device(), "dot.cl").kernel("partial_dots");

  // The device adds in another order than the host, but nothing is rounded, so the check is exact.
  double expected = 0;
  for (size_t i = 0; i < n; ++i) expected += 1.0 * x[i] * y[i];
  const auto compare_sum = [&](const clkit::Buffer<float>& terms) {
    double sum = 0;
    for (float term : queue.download(terms)) sum += term;
    return clkit::compare(std::vector{sum}, std::vector{expected});
  };

  // Groups cannot wait for each other, so the host adds up what each of them leaves.
  const auto in_groups = [&] {
    queue.run(partial_dots, clkit::Range{groups * group}.groups(group), a, b, n, clkit::Local<float>(group),
              partials);
  };
  clkit::Ladder ladder(sample);
  ladder.add("local", in_groups).check([&] { return compare_sum(partials); });
  ladder.add("library", [&] { clkit::dot(queue, a, b, result); }).check([&] { return compare_sum(result); });
  ladder.check({partials, result});

  ladder.time(clkit::Work().bytes(2.0 * a.bytes()));
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
