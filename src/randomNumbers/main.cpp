#include "reference.hpp"

int main(int argc, char** argv) try {
  // Options
  std::string output;
  clkit::Sample sample(argc, argv, "Makes random numbers with the Mersenne Twister and with Philox.",
                       {clkit::output_file("output", output, "save the last step's numbers as a .npy file")});
  const clkit::Queue& queue = sample.queue();
  const size_t n = sample.size({5001, 1 << 23, 1 << 26});
  const uint64_t seed = sample.seed();
  const size_t length = clkit::round_up(clkit::divide_up(n, sample.suited({3, 256, 2048})), 32);
  const size_t streams = clkit::divide_up(n, length);
  sample.print(n, " numbers. The twisters make them as ", streams, " streams of ", length, ".");

  // Kernels
  const clkit::Program twister_program = Twisters::compile(sample.device());
  const Twisters twisters(queue, twister_program, streams, length, static_cast<uint32_t>(seed));
  const Philox philox(queue);
  const clkit::Buffer<uint32_t> padded(sample.device(), clkit::round_up(n, philox.step()));
  const clkit::Buffer<uint32_t> words = padded.slice(0, n);

  // What they must give
  std::vector<uint32_t> twister_words(n), philox_words(padded.size());
  const double start = clkit::now();
  twisters_on_host(twister_words, length, seed);
  const double between = clkit::now();
  philox_on_host(philox_words, seed);
  const clkit::Timing host_twister{between - start}, host_philox{clkit::now() - between};
  const std::vector<size_t> checked_normals = sample.spot_checks({n}, 1 << 18);

  clkit::Ladder ladder(sample);
  ladder.add("twister", [&] { twisters.by_items(words); });
  ladder.add("twister-group", [&] { twisters.by_groups(words); });
  ladder.add("philox", [&] { philox.words(padded, seed); }).check([&] {
    return clkit::compare(queue.download(padded), philox_words);
  });
  ladder.add("normal", [&] { philox.normals(padded.as<float>(), seed); }).check([&] {
    return check_normals(queue.download(words.as<float>()), philox_words, checked_normals);
  });

  // Check
  sample.check("published MT19937", check_published_twister(sample, twister_program));
  sample.check("published Philox", check_published_philox(sample, philox));
  ladder.check({padded}, [&] { return clkit::compare(queue.download(words), twister_words); });
  if (!output.empty()) {
    if (ladder.last_step() == "normal") {
      clkit::save_npy(output, {n}, queue.download(words.as<float>()));
    } else {
      clkit::save_npy(output, {n}, queue.download(words));
    }
    sample.print("The step ", ladder.last_step(), " wrote ", output, ".");
  }

  // Timing
  const clkit::Work work = clkit::Work().items(n, "numbers");
  sample.report("host, twister", work, host_twister);
  sample.report("host, philox", work, host_philox);
  ladder.time(clkit::Work(work).bytes(words.bytes()));
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
