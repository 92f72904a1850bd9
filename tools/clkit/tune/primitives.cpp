// The trials of reduce, scan, select, histogram and sort, all on random 32-bit values.

#include "trial.hpp"

#include <algorithm>
#include <numeric>

namespace {

using Words = std::vector<uint32_t>;
using DeviceWords = clkit::Buffer<uint32_t>;

/// `run` computes `out`, or the start of it, from `in`. `expect` gives what that should be.
using Run = void (*)(const clkit::Queue& queue, const DeviceWords& in, const DeviceWords& out);
using Expect = Words (*)(Words in);

constexpr size_t least_output = 256;

Trial::Make workload(Run run, Expect expect) {
  return [=](const clkit::Queue& queue) {
    const Words values = clkit::Random(1).uniform<uint32_t>(suited(queue, 1 << 22, 1 << 26));
    const DeviceWords in = queue.upload(values), out(queue.device(), 2 * in.size());
    std::vector<std::pair<size_t, Words>> cases;
    for (size_t n : {1, 4099, 1'000'003}) cases.emplace_back(n, expect({values.begin(), values.begin() + n}));

    const auto check = [=] {
      clkit::Verdict verdict{};
      for (const auto& [n, expected] : cases) {
        poison(queue, out.slice(0, 2 * n + least_output));
        run(queue, in.slice(0, n), out);
        verdict = clkit::compare(queue.download(out.slice(0, expected.size())), expected);
        if (!verdict.passed) break;
      }
      return verdict;
    };
    return Workload{[=] { run(queue, in, out); }, check, clkit::Work().items(in.size(), "words")};
  };
}

constexpr bool on_cpu = true;
const char* const gpu_groups = "GROUP=64 | GROUP=128 | GROUP=256";
const char* const cpu_tiles = "BYTES=32768 | BYTES=131072 | BYTES=262144 | BYTES=1048576";
const char* const prefetches = "AHEAD=0 | AHEAD=32 | AHEAD=64 | AHEAD=128";
const char* const pauses = "CLKIT_PAUSE_NS=0 | CLKIT_PAUSE_NS=300 | CLKIT_PAUSE_NS=600";
const std::vector<std::string> one_pass = {"GROUP=128 | GROUP=256",
                                           "BYTES=80 | BYTES=112 | BYTES=176 | BYTES=208",
                                           "WINDOW=16 | WINDOW=32 | WINDOW=64"};

const Trial reduce_trial(
    "reduce", "reduce",
    {{"reduce_teams.cl", {cpu_tiles, "STREAMS=2 | STREAMS=4 | STREAMS=8"}, on_cpu},
     {"reduce_teams.cl",
      {"GROUP=64 | GROUP=256 | GROUP=512 | GROUP=1024", "BYTES=64 | BYTES=128 | BYTES=256 | BYTES=512"}}},
    workload([](auto& queue, auto& in, auto& out) { clkit::reduce(queue, in, out.slice(0, 1)); },
             [](Words in) { return Words{std::accumulate(in.begin(), in.end(), uint32_t{0})}; }));

Words prefix_sums(Words in) {
  std::partial_sum(in.begin(), in.end(), in.begin());
  return in;
}

void scan_words(const clkit::Queue& queue, const DeviceWords& in, const DeviceWords& out) {
  clkit::inclusive_scan(queue, in, out.slice(0, in.size()));
}

const Trial scan_trial(
    "scan", "scan",
    {{"scan_nvidia.cl",
      {"GROUP=128 | GROUP=256 | GROUP=512", "BYTES=112 | BYTES=176 | BYTES=208", prefetches, pauses}},
     {"scan_teams.cl", {cpu_tiles, "STREAM_MIB=4 | STREAM_MIB=16 | STREAM_MIB=64"}, on_cpu},
     {"scan_teams.cl", {gpu_groups, "BYTES=16 | BYTES=32 | BYTES=64 | BYTES=128"}}},
    workload(scan_words, prefix_sums));
const Trial long_scan_trial("scan", "scan-long", {{"scan_gpu.cl", one_pass}},
                            workload(scan_words, prefix_sums));

// The count goes before the values.
void select_odd(const clkit::Queue& queue, const DeviceWords& in, const DeviceWords& out) {
  clkit::select(queue, in, out.slice(2, in.size()), "x % 2", out.slice(0, 2).as<uint64_t>());
}

Words odd_values(Words in) {
  in.erase(std::remove_if(in.begin(), in.end(), [](uint32_t x) { return x % 2 == 0; }), in.end());
  in.insert(in.begin(), {static_cast<uint32_t>(in.size()), 0});
  return in;
}

const Trial select_trial("select", "select",
                         {{"select_nvidia.cl",
                           {"GROUP=128 | GROUP=256 | GROUP=384", "BYTES=128 | BYTES=176 | BYTES=208",
                            prefetches, pauses}},
                          {"select_cpu.cl", {cpu_tiles}},
                          {"select_portable.cl", {gpu_groups, "BYTES=32 | BYTES=48 | BYTES=80"}}},
                         workload(select_odd, odd_values));
const Trial long_select_trial("select", "select-long", {{"select_gpu.cl", one_pass}},
                              workload(select_odd, odd_values));

void count_bytes(const clkit::Queue& queue, const DeviceWords& in, const DeviceWords& out) {
  clkit::histogram(queue, in.as<uint8_t>(), out.slice(0, 256));
}

Words byte_counts(Words in) {
  Words counts(256);
  for (uint32_t& word : in) {
    for (int byte = 0; byte < 4; ++byte, word >>= 8) ++counts[word % 256];
  }
  return counts;
}

// COPIES is left alone: it is there for skewed input, and random input would have it lowered.
const Trial histogram_trial("histogram", "histogram",
                            {{"histogram_gpu.cl",
                              {"GROUP=64 | GROUP=256 | GROUP=512 | GROUP=1024",
                               "BYTES=16 | BYTES=32 | BYTES=64", "GROUPS=2 | GROUPS=4 | GROUPS=8"}},
                             {"histogram_cpu.cl", {"GROUPS=2 | GROUPS=8 | GROUPS=32"}}},
                            workload(count_bytes, byte_counts));

const std::vector<Knobs> sort_knobs = {
    {"sort_nvidia.cl",
     {"GROUP=256 | GROUP=384 | GROUP=512", "BYTES=96 | BYTES=128 | BYTES=176 | BYTES=224",
      "WINDOW=2 | WINDOW=4 | WINDOW=8"}},
    {"sort_cpu.cl", {"BYTES=262144 | BYTES=1048576 | BYTES=4194304", "DIGIT_BITS=8 | DIGIT_BITS=11"}},
    {"sort_portable.cl", {gpu_groups, "BYTES=64 | BYTES=128 | BYTES=256", "DIGIT_BITS=4 | DIGIT_BITS=5"}}};

void sort_keys(const clkit::Queue& queue, const DeviceWords& in, const DeviceWords& out) {
  queue.copy(in, out.slice(0, in.size()));
  clkit::sort(queue, out.slice(0, in.size()));
}

Words sorted(Words in) {
  std::sort(in.begin(), in.end());
  return in;
}

// Each key is its own value. A pass that is not stable leaves the keys out of order.
void sort_pairs(const clkit::Queue& queue, const DeviceWords& in, const DeviceWords& out) {
  const DeviceWords values = out.slice(0, in.size()), keys = out.slice(in.size(), in.size());
  queue.copy(in, values);
  queue.copy(in, keys);
  clkit::sort_by_key(queue, keys, values);
}

const Trial keys_trial("sort", "sort", sort_knobs, workload(sort_keys, sorted));
const Trial pairs_trial("sort", "sort-pairs", sort_knobs, workload(sort_pairs, sorted));

}  // namespace
