#include "model.hpp"

#include <clkit/sample/reference.hpp>

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace {

constexpr size_t tile = 8, rebase_interval = 32;

/// A model and its observations on the device, with room for the scores and the paths.
struct Problem {
  size_t pitch, sequences, length;
  clkit::Buffer<float> initial, transitions, arrivals, emissions, scores;
  clkit::Buffer<uint8_t> symbols;
  clkit::Buffer<uint32_t> paths;
};

/// Each work-item takes `lanes` states of `sequences_per_item` sequences.
clkit::Action viterbi(const clkit::Queue& queue, const Problem& p, size_t lanes, size_t sequences_per_item) {
  // Unrolled, the loop loads ahead. That takes registers, which only a large GPU can spare.
  const int unroll = queue.device().traits().large ? 4 : 1;
  const clkit::Program program(
      queue.device(), "viterbi.cl",
      {{"CLKIT_LANES", lanes}, {"TILE", sequences_per_item}, {"STATES", p.pitch}, {"UNROLL", unroll}});
  const clkit::Range tiles = clkit::cover(p.pitch / lanes, p.sequences / sequences_per_item);
  const clkit::Range sequences = clkit::cover(p.sequences).groups(32);
  return [=] {
    // Each time needs all the scores of the time before, and only a new launch waits for every group.
    for (size_t time = 0; time < p.length; ++time) {
      queue.run(program.kernel("advance"), tiles, p.transitions, p.emissions, p.initial, p.symbols, p.scores,
                p.sequences, time);
      if ((time + 1) % rebase_interval == 0)
        queue.run(program.kernel("rebase"), sequences, p.scores, p.sequences, time);
    }
    queue.run(program.kernel("trace_back"), sequences, p.arrivals, p.scores, p.paths, p.sequences, p.length);
  };
}

/// Each symbol rounds a score twice, and a score holds the fall since the last rebase.
double allowed_error(double score, size_t length) {
  return 2 * std::min(length, rebase_interval) * std::fabs(score) * FLT_EPSILON;
}

/// Compares the last sequence's first scores, each less the best of its time. A wrong score seldom changes a
/// path.
void compare_scores(const clkit::Queue& queue, const Problem& p, const std::vector<double>& expected,
                    clkit::Comparison& comparison) {
  const size_t states = expected.size() / p.length;
  for (size_t time = 0; time < std::min(p.length, 4 * rebase_interval); ++time) {
    const size_t first = ((time + 1) * p.sequences - 1) * p.pitch;
    const std::vector<float> got = queue.download(p.scores.slice(first, states));
    const double* wanted = &expected[time * states];
    const double base =
        *std::max_element(wanted, wanted + states) - *std::max_element(got.begin(), got.end());
    for (size_t state = 0; state < states; ++state)
      comparison.add(first + state, base + got[state], wanted[state], allowed_error(wanted[state], p.length));
  }
}

}  // namespace

int main(int argc, char** argv) try {
  // Options
  size_t states = 0, symbols = 32, length = 0;
  clkit::Sample sample(
      argc, argv, "Finds the likeliest hidden states behind sequences of symbols. --size is their number.",
      {clkit::option("states", states, "of the model; 0 suits the device").between(0, 8192),
       clkit::option("symbols", symbols, "that the model can emit").between(1, 256),
       clkit::option("length", length, "of each sequence; 0 suits the device").between(0, 1e7)});
  const clkit::Device& device = sample.device();
  const clkit::Queue& queue = sample.queue();
  if (states == 0) states = sample.suited({13, 128, 512});
  if (length == 0) length = sample.suited({35, 128, 64});
  const size_t sequences = clkit::round_up(sample.size({7, 256, 8192}), tile);
  sample.print(sequences, " sequences of ", length, " symbols, from a model of ", states, " states.");

  // Data
  const Model model = random_model(states, symbols, sample.random());
  const clkit::Buffer<float> scores(device, clkit::element_count({length, sequences, model.pitch}));
  const Observations seen = observe(model, sequences, length, sample.random());
  const Problem problem{model.pitch,
                        sequences,
                        length,
                        queue.upload(model.initial),
                        queue.upload(model.transitions),
                        queue.upload(arrivals(model)),
                        queue.upload(model.emissions),
                        scores,
                        queue.upload(seen.symbols),
                        {device, seen.symbols.size()}};

  // Kernels
  clkit::Ladder ladder(sample);
  ladder.add("simple", viterbi(queue, problem, 1, 1));
  ladder.add("tiled", viterbi(queue, problem, device.traits().vector_bytes / sizeof(float), tile));

  // Check. Two paths may tie, so it is the path's score that is compared with the best.
  const double moves = 1.0 * states * states * (length - 1);
  const std::vector<size_t> checked = sample.spot_checks({sequences}, 2e8 / std::max(moves, 1e3));
  const auto final_scores = [&] {
    std::vector<double> found;
    for (const size_t sequence : checked) {
      const std::vector<double> all = best_scores(model, seen, sequence);
      found.push_back(*std::max_element(&all[all.size() - states], all.data() + all.size()));
    }
    return found;
  };
  clkit::HostClock host;
  const std::vector<double> best = host.time(final_scores, 1.0 * checked.size() / sequences);
  const std::vector<double> last_scores = best_scores(model, seen, sequences - 1);

  std::vector<uint32_t> paths;
  ladder.check({scores, problem.paths}, [&] {
    paths = queue.download(problem.paths);
    clkit::Comparison comparison;
    for (size_t i = 0; i < checked.size(); ++i) {
      comparison.add(checked[i], path_score(model, seen, checked[i], paths), best[i],
                     allowed_error(best[i], length));
    }
    compare_scores(queue, problem, last_scores, comparison);
    return comparison;
  });
  size_t recovered = 0;
  for (size_t i = 0; i < paths.size(); ++i) recovered += paths[i] == seen.states[i];
  sample.print(
      clkit::format("The likeliest paths have %.1f%% of the true states.", 100.0 * recovered / paths.size()));

  // Timing. A move takes an addition and a maximum.
  const clkit::Work work = clkit::Work().items(moves * sequences, "moves").flops(2 * moves * sequences);
  host.report(sample, work);
  ladder.time(work);
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
