#include "bench.hpp"

#include "race.hpp"

#include <clkit/base/files.hpp>
#include <clkit/sample/peaks.hpp>
#include <clkit/tuning/tuning.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <map>

namespace bench {
namespace {

using clkit::concat;
using clkit::format;

struct Result {
  std::string name, peer;
  double seconds, peer_seconds, share_of_peak;  // 0 where there is none

  double ratio() const { return peer_seconds / seconds; }
};

bool has_lower_ratio(const Result& a, const Result& b) { return a.ratio() < b.ratio(); }

std::string cell(const char* pattern, double value) { return value > 0 ? format(pattern, value) : ""; }

/// One line of --rows: "TABLE FILE FIELD=1 FIELD=2", or several such with semicolons between.
void force_rows(const clkit::Device& device, const std::string& line, bool in_force) {
  for (const std::string& row : clkit::split(line, ";")) {
    const std::vector<std::string> words = clkit::split(row, " \t");
    if (words.size() < 2) throw clkit::InputError(concat("--rows: \"", row, "\" is not TABLE FILE FIELDS"));
    clkit::force_row(device, words[0], in_force ? words[1] : "",
                     clkit::join(std::vector(words.begin() + 2, words.end()), " "));
  }
}

}  // namespace

struct Bench::State {
  std::string only, only_peer, csv;
  size_t turns = 7, seed = 1, shapes = 24;
  double turn_ms = 10, first_position = 0;
  bool sweep = false, is_in_family = false;
  bool quick = false, check_only = false, all_right = true, has_heading = false;
  std::vector<std::string> other_rows;
  std::optional<clkit::Queue> queue;
  clkit::Random random{1};
  std::vector<Result> results;

  void print(const std::string& line) {
    if (!std::exchange(has_heading, true)) {
      std::printf("\n%s\n%-40s %10s %7s %6s  %-22s %10s %7s\n", describe(queue->device()).c_str(), "case",
                  "ms", "spread", "peak", "peer", "peer ms", "ratio");
    }
    std::printf("%s\n", line.c_str());
    std::fflush(stdout);
  }

  void print(const Result& result, double spread) {
    print(format("%-40s %10.4g %7s %6s  %-22s %10s %7s", result.name.c_str(), 1e3 * result.seconds,
                 cell("%.1f%%", 100 * spread).c_str(), cell("%.0f%%", 100 * result.share_of_peak).c_str(),
                 result.peer.c_str(), cell("%.4g", 1e3 * result.peer_seconds).c_str(),
                 cell("%.3f", result.ratio()).c_str()));
  }

  void print_family(const std::string& title, const std::vector<Result>& shapes) {
    if (shapes.empty()) return;
    double mean = 1;
    for (const Result& shape : shapes) mean *= std::pow(shape.ratio(), 1.0 / shapes.size());
    const Result& worst = *std::min_element(shapes.begin(), shapes.end(), has_lower_ratio);
    print(format("== %s: %zu shapes, mean %.2f, worst %.2f (%s)", title.c_str(), shapes.size(), mean,
                 worst.ratio(), worst.name.c_str()));
  }

  double share_of_peak(const clkit::Work& work, double seconds) const {
    if (quick || work.memory_bytes + work.fp32_operations + work.fp64_operations == 0) return 0;
    const clkit::Peaks peaks = clkit::peaks(queue->device());
    return std::max(peaks.memory_seconds(work), peaks.arithmetic_seconds(work)) / seconds;
  }

  bool passes(const std::string& name, const Entrant& entrant) {
    clkit::Verdict verdict{};
    try {
      verdict = check(entrant);
    } catch (const clkit::Error& failure) {
      verdict = {false, failure.what()};
    }
    if (!verdict.passed || check_only) {
      print(concat(name, ", ", entrant.name, verdict.passed ? ": ok (" : ": WRONG (", verdict.detail, ")"));
    }
    return verdict.passed;
  }
};

Bench::Bench(int argc, char** argv) : state_(std::make_unique<State>()) {
  State& state = *state_;
  std::string device, rows;
  bool help = false;
  const std::vector<clkit::Option> options = {
      clkit::option("only", state.only, "the cases with this in their name; commas separate several"),
      clkit::option("peer", state.only_peer, "the peers with this in their name, or none"),
      clkit::option("device", device, "an index, gpu, cpu, or part of a name; otherwise the best"),
      clkit::option("turns", state.turns, "how many turns each time is the median of").between(5, 1000),
      clkit::option("turn-ms", state.turn_ms, "about how long a turn lasts").between(0.1, 1000),
      clkit::option("sweep", state.sweep, "shapes drawn from the seed, in place of the usual cases"),
      clkit::option("seed", state.seed, "of the sweep"),
      clkit::option("shapes", state.shapes, "how many the sweep has in each family").between(1, 10000),
      clkit::option("from", state.first_position, "where its sizes start; 1 is the largest").between(0, 1),
      clkit::option("quick", state.quick, "tiny problems, to see that everything runs"),
      clkit::option("check-only", state.check_only, "check the results, and time nothing"),
      clkit::input_file("rows", rows, "also time the tuning rows in this file; a line is TABLE FILE FIELDS"),
      clkit::output_file("csv", state.csv, "write the results here too"),
      clkit::option("help", help, "print this text")};
  const std::vector<std::string> others = clkit::parse_options(argc, argv, options);
  if (!others.empty()) throw clkit::InputError(concat("\"", others[0], "\" is not an option"));
  if (help) {
    std::printf("Times the library beside its peers.\n\n%s", describe(options).c_str());
    std::exit(0);
  }
  if (!rows.empty()) state.other_rows = clkit::split(clkit::read_text_file(rows), "\n");
  state.queue.emplace(device.empty() ? clkit::Device::best() : clkit::Device::find(device));
}

Bench::~Bench() = default;

const clkit::Queue& Bench::queue() const { return *state_->queue; }

clkit::Random& Bench::random() { return state_->random; }

bool Bench::quick() const { return state_->quick; }

size_t Bench::size(clkit::Sizes sizes) const {
  return quick() ? sizes.quick : device().traits().large ? sizes.large : sizes.small;
}

bool Bench::wants(const std::string& name) const {
  if (state_->sweep != state_->is_in_family) return false;
  const std::vector<std::string> parts = clkit::split(state_->only, ",");
  return parts.empty() || std::any_of(parts.begin(), parts.end(),
                                      [&](const std::string& part) { return clkit::contains(name, part); });
}

bool Bench::sweeps() const { return state_->sweep; }

void Bench::sweep(const std::string& family, const std::function<void(Draw&)>& compare_one) {
  State& state = *state_;
  if (!state.sweep) return;
  clkit::Random random(clkit::hash_text(concat(family, state.seed)));
  std::vector<Result> best_peers;
  state.is_in_family = true;
  for (size_t shape = 0; shape < state.shapes; ++shape) {
    const double width = (1 - state.first_position) / state.shapes;
    const double position = state.first_position + width * (shape + random.real());
    Draw draw(random.next(), position);
    const size_t before = state.results.size();
    compare_one(draw);
    const auto best = std::min_element(state.results.begin() + before, state.results.end(), has_lower_ratio);
    if (best != state.results.end() && best->peer_seconds > 0) best_peers.push_back(*best);
  }
  state.is_in_family = false;

  state.print_family(family, best_peers);
  if (!device().traits().cpu) return;
  // A launch costs a CPU's driver tens of microseconds, which says little about a kernel.
  const auto is_brief = [](const Result& result) {
    return std::max(result.seconds, result.peer_seconds) < 1e-3;
  };
  best_peers.erase(std::remove_if(best_peers.begin(), best_peers.end(), is_brief), best_peers.end());
  state.print_family(family + ", from 1 ms", best_peers);
}

bool Bench::admits(const std::string& peer, Runs runs) const {
  if (!clkit::contains(clkit::lowercase(peer), clkit::lowercase(state_->only_peer))) return false;
  if (runs == Runs::on_nvidia) return device().has_extension("cl_nv_device_attribute_query");
  return runs == Runs::on_any || device().traits().cpu;
}

Contender Bench::prepare(const std::string& name, const std::string& peer,
                         const std::function<Contender()>& make) {
  try {
    return make();
  } catch (const clkit::Error& failure) {
    state_->print(concat(name, ", ", peer, ": left out (", failure.what(), ")"));
    return {};
  }
}

void Bench::race(const std::string& name, const clkit::Work& work, const Contender& ours,
                 const std::vector<NamedContender>& peers) {
  State& state = *state_;
  const auto use_rows = [&](const std::string& line) {
    return [this, line] {
      for (const std::string& other : state_->other_rows) force_rows(device(), other, false);
      force_rows(device(), line, true);
    };
  };

  std::vector<Entrant> entrants;
  const auto enter = [&](const Entrant& entrant) {
    const bool passes = entrant.contender.run && state.passes(name, entrant);
    if (passes) entrants.push_back(entrant);
    return passes;
  };
  state.all_right &= enter({"clkit", ours, use_rows("")});
  if (entrants.empty()) return;
  for (const std::string& line : state.other_rows) state.all_right &= enter({line, ours, use_rows(line)});
  const size_t first_peer = entrants.size();
  for (const auto& [peer, contender] : peers) enter({peer, contender});
  if (state.check_only) return;

  // OpenBLAS's threads spin for a tenth of a second after a call.
  time_in_turns(entrants, state.turns, state.turn_ms / 1e3, device().traits().cpu && !quick() ? 0.15 : 0);
  use_rows("")();

  const clkit::Timing timing = entrants[0].timing;
  const auto record = [&](const std::string& peer, double peer_seconds) {
    state.results.push_back(
        {name, peer, timing.seconds, peer_seconds, state.share_of_peak(work, timing.seconds)});
    state.print(state.results.back(), timing.spread);
  };
  if (first_peer == entrants.size()) record("", 0);
  for (size_t i = first_peer; i < entrants.size(); ++i) record(entrants[i].name, entrants[i].timing.seconds);
  for (size_t i = 1; i < first_peer; ++i) {
    const double seconds = entrants[i].timing.seconds;
    state.print(format("%40s %10.4g  %s", format("%.3f times as fast", timing.seconds / seconds).c_str(),
                       1e3 * seconds, entrants[i].name.c_str()));
  }
}

void Bench::summarise(const std::string& name, Summary summary) {
  std::map<std::string, std::vector<Result>> by_peer;
  for (const Result& result : state_->results) {
    if (clkit::starts_with(result.name, name + "/")) by_peer[result.peer].push_back(result);
  }
  for (const auto& [peer, parts] : by_peer) {
    Result whole = *std::min_element(parts.begin(), parts.end(), has_lower_ratio);
    whole.name = name;
    if (summary == Summary::geometric_mean) {
      for (double Result::*field : {&Result::seconds, &Result::peer_seconds, &Result::share_of_peak}) {
        whole.*field = 1;
        for (const Result& part : parts) whole.*field *= std::pow(part.*field, 1.0 / parts.size());
      }
    }
    state_->results.push_back(whole);
    state_->print(whole, 0);
  }
}

int Bench::finish() {
  std::string csv = "case,device,ms,peer,peer_ms,ratio,share_of_peak\n";
  for (const Result& result : state_->results) {
    const std::vector<std::string> cells = {clkit::csv_cell(result.name),
                                            clkit::csv_cell(device().name()),
                                            cell("%.6g", 1e3 * result.seconds),
                                            clkit::csv_cell(result.peer),
                                            cell("%.6g", 1e3 * result.peer_seconds),
                                            cell("%.4f", result.ratio()),
                                            cell("%.4f", result.share_of_peak)};
    csv += clkit::join(cells, ",") + "\n";
  }
  if (!state_->csv.empty()) clkit::write_file(state_->csv, csv);
  clkit::require_printed(stdout);
  return state_->all_right ? 0 : 1;
}

}  // namespace bench
