#include "errors.hpp"
#include "problem.hpp"

#include <clkit/algorithms.hpp>

#include <algorithm>

namespace {

/// The product on the device. The teaching kernels know no edges, so m, n and k are padded to one or
/// more whole tiles.
struct Padded {
  size_t m, n, k;
  clkit::Buffer<clkit::half> a, b;
  clkit::Buffer<float> c;
};

Padded pad(const clkit::Sample& sample, const Matrix& a, const Matrix& b) {
  const auto padded = [&](size_t length, size_t tile) {
    return clkit::round_up(std::max<size_t>(length, 1), sample.device().traits().nvidia_sm >= 80 ? tile : 4);
  };
  const size_t m = padded(a.shape[0], 128), n = padded(b.shape[1], 256), k = padded(a.shape[1], 64);
  return {m,
          n,
          k,
          sample.queue().upload(resized(a, m, k)),
          sample.queue().upload(resized(b, k, n)),
          sample.output<float>(clkit::element_count({m, n}))};
}

void skip(clkit::Ladder& ladder, const char* step, const char* reason) {
  ladder.add(step, [] {}).skip_if(true, reason);
}

void add_mma_steps(clkit::Ladder& ladder, const clkit::Queue& queue, const Padded& p) {
  if (queue.device().traits().nvidia_sm < 80) {
    for (const char* step : {"mma", "mma-staged"}) skip(ladder, step, "needs NVIDIA's Ampere or later");
    return;
  }
  const clkit::Program program(queue.device(), "mma.cl");
  ladder.add("mma", [&, kernel = program.kernel("multiply_mma")] {
    queue.run(kernel, clkit::Range{p.n, p.m / 64}, p.n, p.k, p.a, p.b, p.c);
  });
  ladder.add("mma-staged", [&, kernel = program.kernel("multiply_staged")] {
    queue.run(kernel, clkit::Range{p.n, p.m / 128}, p.n, p.k, p.a, p.b, p.c);
  });
}

void add_wgmma_step(clkit::Ladder& ladder, const clkit::Queue& queue, const Padded& p, const char* step,
                    int stages) try {
  if (queue.device().traits().nvidia_sm != 90) return skip(ladder, step, "needs NVIDIA's Hopper");
  const clkit::Program program(queue.device(), "wgmma.cl", {{"STAGES", stages}});
  const clkit::Buffer<uint8_t> maps(queue.device(), 2 * 128);
  ladder.add(step,
             [&, maps, describe = program.kernel("describe"), multiply = program.kernel("multiply_wgmma")] {
               queue.run(describe, clkit::Range{32}, p.m, p.n, p.k, p.a, p.b, maps);
               queue.run(multiply, clkit::Range{p.n, p.m / 128}, p.n, p.k, maps, p.c);
             });
} catch (const clkit::Unsupported&) {
  skip(ladder, step, "the driver refuses code for sm_90a");
}

void climb(clkit::Sample& sample, const Matrix& a, const Matrix& b, const std::string& output) {
  const clkit::Queue& queue = sample.queue();
  const size_t m = a.shape[0], k = a.shape[1], n = b.shape[1];
  sample.print("Multiplying ", m, "x", k, " by ", k, "x", n,
               ": half-precision inputs, single-precision sums.");
  const Padded p = pad(sample, a, b);
  const double operations = 2.0 * m * n * k;

  const auto result = [&] { return resized<float>({{p.m, p.n}, queue.download(p.c)}, m, n); };
  const Expected expected(sample, a, b);

  clkit::Ladder ladder(sample);
  const clkit::Kernel fma = clkit::Program(sample.device(), "fma.cl").kernel("multiply_fma");
  ladder.add("fma", [&] { queue.run(fma, clkit::cover(p.n / 4, p.m / 4), p.m, p.n, p.k, p.a, p.b, p.c); })
      .check([&] { return expected.compare(result(), /*on_tensor_cores*/ false); })
      .too_slow_if(operations > (sample.device().traits().large ? 2e12 : 5e9));
  add_mma_steps(ladder, queue, p);
  add_wgmma_step(ladder, queue, p, "wgmma", 1);
  add_wgmma_step(ladder, queue, p, "wgmma-staged", 4);

  // The library needs no padding, only the distance between rows.
  clkit::GemmOptions options;
  options.lda = p.k;
  options.ldb = options.ldc = p.n;
  ladder.add("library", [&] { clkit::gemm(queue, m, n, k, p.a, p.b, p.c, options); });

  ladder.check({p.c}, [&] { return expected.compare(result(), sample.device().traits().nvidia_sm >= 80); });
  if (!output.empty()) {
    clkit::save_npy(output, {m, n}, result());
    sample.print("The step ", ladder.last_step(), " wrote ", output, ".");
  }

  // Tensor cores are far past the peak of fused multiply-adds, so a share of that would say nothing.
  ladder.time(clkit::Work().items(operations, "FLOP"));
}

}  // namespace

int main(int argc, char** argv) try {
  std::string a_file, b_file, output;
  bool errors = false;
  clkit::Sample sample(
      argc, argv, "Multiplies two half-precision matrices, on tensor cores if the device has them.",
      {clkit::input_file("a", a_file, ".npy, .npz or CSV, of m x k numbers, which are rounded to float16"),
       clkit::input_file("b", b_file, "one of k x n"),
       clkit::output_file("output", output, "a .npy file for the product, in float32"),
       clkit::option("errors", errors, "measure the error of each precision instead, with --size as k")});
  if (a_file.empty() != b_file.empty()) throw clkit::InputError("give both --a and --b, or neither");
  if (errors && !(a_file.empty() && output.empty()))
    throw clkit::InputError("--errors makes its own data, and takes no files");

  const size_t side = sample.size({37, 512, 4096});
  if (errors) {
    report_errors(sample, side);
    return sample.finish();
  }

  const Matrix a = a_file.empty() ? random_matrix(sample.random(), side, side) : load_matrix(a_file);
  const Matrix b = b_file.empty() ? random_matrix(sample.random(), side, side) : load_matrix(b_file);
  if (a.shape[1] != b.shape[0]) {
    throw clkit::InputError(
        clkit::concat(a_file, " has ", a.shape[1], " columns, but ", b_file, " has ", b.shape[0], " rows"));
  }
  climb(sample, a, b, output);
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
