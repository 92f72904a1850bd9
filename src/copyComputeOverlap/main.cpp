#include <clkit/sample.hpp>
#include <clkit/sample/reference.hpp>

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace {

constexpr size_t points_per_item = 4;  // vectors

/// A stretch of the job, with the three commands that it needs. Each has buffers of its own, because a
/// driver may treat two queues' commands on one buffer as a conflict, and run them in turn.
struct Piece {
  clkit::Event upload(const clkit::Queue& queue) const { return queue.write_async(arguments, in); }
  clkit::Event download(const clkit::Queue& queue) const { return queue.read_async(out, results); }
  clkit::Event compute(const clkit::Queue& queue) const {
    return queue.run(kernel, clkit::cover(items), coefficients, coefficients.size(), in, out, items);
  }

  clkit::Kernel kernel;
  size_t items;
  clkit::Span<float> arguments, results;
  clkit::Buffer<float> coefficients, in, out;
};

/// Gives the pieces to the queues in turn. While one queue copies, another computes.
void take_turns(const std::vector<Piece>& pieces, clkit::Span<const clkit::Queue> queues) {
  for (size_t i = 0; i < pieces.size(); ++i) {
    const clkit::Queue& queue = queues[i % queues.size()];
    pieces[i].upload(queue);
    pieces[i].compute(queue);
    pieces[i].download(queue);
    queue.flush();
  }
  for (const clkit::Queue& queue : queues) queue.finish();
}

/// Gives each stage a queue. Events keep each piece's own commands in order.
void pipeline(const std::vector<Piece>& pieces, const clkit::Queue& uploads, const clkit::Queue& kernels,
              const clkit::Queue& downloads) {
  for (const Piece& piece : pieces) {
    const clkit::Event uploaded = piece.upload(uploads);
    const clkit::Event computed = piece.compute(kernels.after({uploaded}));
    piece.download(downloads.after({computed}));
    downloads.flush();
  }
  downloads.finish();
}

struct Expected {
  double value, allowed_error;
};

/// Horner's rule, with the running bound on its rounding errors in single precision (Higham, 2002).
std::vector<Expected> evaluate_on_host(const std::vector<float>& coefficients, clkit::Span<float> arguments,
                                       const std::vector<size_t>& positions) {
  std::vector<Expected> results;
  for (size_t position : positions) {
    const double x = arguments[position];
    double value = 0, error = 0;
    for (float coefficient : coefficients) {
      const double product = value * x;
      value = product + coefficient;
      error = error * std::fabs(x) + FLT_EPSILON * (std::fabs(product) + std::fabs(value));
    }
    results.push_back({value, error});
  }
  return results;
}

}  // namespace

int main(int argc, char** argv) try {
  // Options
  size_t piece_count = 16, terms = 0;
  clkit::Sample sample(
      argc, argv, "Hides transfers behind a kernel, with several queues.",
      {clkit::option("pieces", piece_count, "how many pieces the job is cut into").between(1, 4096),
       clkit::option("terms", terms,
                     "the polynomial's length, which sets the kernel's time; 0 suits the device")
           .between(0, 1e6)});
  const clkit::Device& device = sample.device();
  const std::vector<clkit::Queue> queues = {sample.queue(), clkit::Queue(device), clkit::Queue(device)};
  const clkit::Queue& queue = queues[0];
  if (terms == 0) terms = sample.suited({9, 128, 2048});
  const size_t lanes = device.traits().vector_bytes / sizeof(float);
  const size_t items =
      clkit::divide_up(sample.size({1001, 1 << 23, 1 << 26}), piece_count * points_per_item * lanes);
  const size_t length = items * points_per_item * lanes, n = length * piece_count;
  sample.print("A polynomial of ", terms, " terms at ", n, " points, in ", piece_count, " pieces.");

  // Data. Only copies from and to pinned memory run beside a kernel.
  const clkit::Mapping<float> x = queue.map(clkit::Buffer<float>(device, n, clkit::Memory::pinned));
  const clkit::Mapping<float> y = queue.map(clkit::Buffer<float>(device, n, clkit::Memory::pinned));
  for (float& argument : x) argument = sample.random().real(-1, 1);
  const std::vector<float> coefficients = sample.random().uniform<float>(terms);

  // Kernels
  const clkit::Kernel kernel =
      clkit::Program(device, "polynomial.cl", {{"CLKIT_LANES", lanes}, {"POINTS", points_per_item}})
          .kernel("evaluate");
  const clkit::Buffer<float> on_device = queue.upload(coefficients);
  std::vector<Piece> pieces;
  std::vector<clkit::RawBuffer> buffers;
  for (size_t first = 0; first < n; first += length) {
    pieces.push_back({kernel,
                      items,
                      {&x[first], length},
                      {&y[first], length},
                      on_device,
                      {device, length},
                      {device, length}});
    buffers.insert(buffers.end(), {pieces.back().in, pieces.back().out});
  }

  clkit::Ladder ladder(sample);
  const auto add = [&](const char* name, const clkit::Action& run) {
    ladder.add(name, [&queue, run] {
      queue.finish();  // the other queues know nothing of this one's earlier commands
      run();
    });
  };
  add("one-queue", [&] { take_turns(pieces, {queues.data(), 1}); });
  add("two-queues", [&] { take_turns(pieces, {queues.data(), 2}); });
  add("pipeline", [&] { pipeline(pieces, queues[0], queues[1], queues[2]); });

  // Check
  const std::vector<size_t> checked = sample.spot_checks({piece_count, length}, 1 << 14);
  clkit::HostClock host;
  const std::vector<Expected> expected =
      host.time([&] { return evaluate_on_host(coefficients, x, checked); }, 1.0 * checked.size() / n);

  std::fill(y.begin(), y.end(), NAN);
  ladder.check(buffers, [&] {
    clkit::Comparison comparison;
    for (size_t i = 0; i < checked.size(); ++i) {
      comparison.add(checked[i], std::exchange(y[checked[i]], NAN), expected[i].value,
                     expected[i].allowed_error);
    }
    return comparison;
  });

  // Timing. One queue takes the sum of the three stages, and a perfect overlap the longest of them.
  const auto time_stage = [&](const char* name, const clkit::Work& work, auto stage) {
    sample.time(name, work, [&] {
      for (const Piece& piece : pieces) (piece.*stage)(queue);
    });
  };
  const clkit::Work transfer = clkit::Work().items(1.0 * n * sizeof(float), "B");
  time_stage("uploads alone", transfer, &Piece::upload);
  time_stage("kernels alone", clkit::Work().flops(2.0 * n * terms), &Piece::compute);
  time_stage("downloads alone", transfer, &Piece::download);
  const clkit::Work work = clkit::Work().items(n, "points");
  host.report(sample, work);
  ladder.time(work);
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
