#include "attention.hpp"

namespace {

using Array = clkit::HostArray<clkit::half>;

/// Refuses NaN and infinity, which a weight of 0 would not hide.
double largest_size(const Array& array, const std::string& path) {
  float largest = 0;
  for (const float value : array.values) {
    if (!std::isfinite(value))
      throw clkit::InputError(path + " holds NaN, an infinity, or a number past 65504, the largest float16");
    largest = std::max(largest, std::fabs(value));
  }
  return largest;
}

Array load_array(const std::string& path) {
  Array array = clkit::load_npy<clkit::half>(path, /*table_axes*/ 2);
  if (array.shape.size() >= 2 && !array.values.empty() &&
      (array.shape.back() == 64 || array.shape.back() == 128))
    return array;
  throw clkit::InputError(clkit::concat(path, " has the shape ", clkit::describe(array.shape),
                                        ", but needs one or more rows of 64 or 128 numbers"));
}

/// Sets `shape` to that of q, which the result shares.
Problem load_problem(const std::string& q_file, const std::string& k_file, const std::string& v_file,
                     bool causal, clkit::Shape& shape) {
  if (q_file.empty() || k_file.empty() || v_file.empty())
    throw clkit::InputError("give all of --q, --k and --v, or none");
  Array q = load_array(q_file), k = load_array(k_file), v = load_array(v_file);
  shape = q.shape;
  const size_t width = shape.back(), queries = shape.end()[-2], keys = k.shape.end()[-2];

  clkit::Shape wanted = shape;
  wanted.end()[-2] = keys;
  if (k.shape != wanted || v.shape != wanted) {
    throw clkit::InputError(clkit::concat("the shapes of q, k and v are ", clkit::describe(shape), ", ",
                                          clkit::describe(k.shape), " and ", clkit::describe(v.shape),
                                          ", but k and v must both have ", clkit::describe(wanted)));
  }
  largest_size(v, v_file);
  if (largest_size(q, q_file) * largest_size(k, k_file) * std::sqrt(width) > 0x1p24)
    throw clkit::InputError(
        "q and k are so large that a score could pass 2^24, where a float has no fraction");
  const Sizes sizes{q.values.size() / (queries * width), queries, keys, width, causal};
  return {sizes, std::move(q.values), std::move(k.values), std::move(v.values)};
}

void climb(clkit::Sample& sample, const Problem& problem, const std::string& output,
           const clkit::Shape& shape) {
  const clkit::Queue& queue = sample.queue();
  const Sizes& sizes = problem.sizes;
  sample.print(sizes.heads, " x ", sizes.queries, " queries and ", sizes.keys, " keys of ", sizes.width,
               sizes.causal ? " halves, causal." : " halves.");
  const Arrays arrays = upload(queue, problem);

  std::vector<ExpectedRow> expected;
  const size_t budget = 16 + (1 << 25) / (sizes.keys * sizes.width);
  for (const size_t row : sample.spot_checks({sizes.heads, sizes.queries}, budget))
    expected.emplace_back(problem, row);
  const auto verify = [&](bool on_tensor_cores) {
    const std::vector<clkit::half> got = queue.download(arrays.out);
    clkit::Comparison comparison;
    for (const ExpectedRow& row : expected)
      row.compare(comparison, &got[row.row() * sizes.width], on_tensor_cores);
    return comparison;
  };

  clkit::Ladder ladder(sample);
  ladder.add("portable", portable_attention(queue, arrays)).check([&] { return verify(false); });
  const auto add_if_supported = [&](const char* step, auto make, const char* need) {
    try {
      ladder.add(step, make(queue, arrays));
    } catch (const clkit::Unsupported&) {
      ladder.add(step, [] {}).skip_if(true, need);
    }
  };
  add_if_supported("mma", mma_attention, "needs NVIDIA's Ampere or later");
  add_if_supported("wgmma", wgmma_attention, "needs NVIDIA's Hopper, and driver 555 or later");
  ladder.check({arrays.out}, [&] { return verify(true); });
  if (!output.empty()) {
    clkit::save_npy(output, shape, queue.download(arrays.out));
    sample.print("The step ", ladder.last_step(), " wrote ", output, ".");
  }

  // Tensor cores are far past the peak of fused multiply-adds, so a share of that would say nothing.
  ladder.time(clkit::Work().items(sizes.operations(), "FLOP"));
}

}  // namespace

int main(int argc, char** argv) try {
  std::string q_file, k_file, v_file, output, width = "128";
  size_t heads = 0;
  bool causal = false;
  clkit::Sample sample(
      argc, argv, "Fused attention in half precision. --size is the length of the random sequence.",
      {clkit::input_file("q", q_file, "the queries: [batch, heads,] length, width; rounded to float16"),
       clkit::input_file("k", k_file, "the keys, whose length may differ"),
       clkit::input_file("v", v_file, "the values, in the shape of the keys"),
       clkit::output_file("output", output, "a .npy file for the result, in float16"),
       clkit::option("causal", causal, "each query sees only the keys up to its own place"),
       clkit::option("heads", heads, "the number of random heads, of all batches; 0 suits the device"),
       clkit::option("width", width, "the size of a random head").one_of({"64", "128"})});

  if (q_file.empty() && k_file.empty() && v_file.empty()) {
    if (heads == 0) heads = sample.suited({2, 8, sample.device().traits().nvidia_sm >= 80 ? 128u : 8u});
    const size_t length = sample.size({37, 512, 4096});
    const Sizes sizes{heads, length, length, std::stoul(width), causal};
    climb(sample, random_problem(sample.random(), sizes), output, {heads, length, sizes.width});
  } else {
    clkit::Shape shape;
    const Problem problem = load_problem(q_file, k_file, v_file, causal, shape);
    climb(sample, problem, output, shape);
  }
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
