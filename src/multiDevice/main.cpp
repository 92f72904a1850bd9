#include "worker.hpp"

#include <clkit/sample/reference.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace {

/// Those that --devices names. Otherwise the chosen device and all others, unless a simulator is involved.
std::vector<clkit::Device> choose_devices(const clkit::Sample& sample, const std::string& names) {
  std::vector<clkit::Device> devices;
  for (const std::string& name : clkit::split(names, ",")) devices.push_back(clkit::Device::find(name));
  if (!devices.empty()) return devices;

  devices.push_back(sample.device());
  for (const clkit::Device& other : clkit::Device::all()) {
    const bool usable = other.info().opencl_version >= 120 && !other.traits().simulator;
    if (other != devices[0] && usable && !devices[0].traits().simulator) devices.push_back(other);
  }
  if (devices.size() == 1) {
    sample.print(
        "There is no other device, so this one plays two. That shows the method, and gains nothing.");
    devices.push_back(sample.device());
  }
  return devices;
}

/// Gives each worker rows in proportion to its weight. All are started before any is waited for.
void share(std::vector<Worker>& workers, const std::vector<double>& weights, size_t rows,
           clkit::Span<float> grid) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  double given = 0;
  for (size_t i = 0, first = 0; i < workers.size(); ++i) {
    given += weights[i];
    const size_t end = std::lround(rows * given / total);
    workers[i].start(first, end - first);
    first = end;
  }
  for (const Worker& worker : workers) worker.collect(grid);
}

struct Potential {
  double value = 0, squares = 0;  // the sums of the terms, and of their squares
};

std::vector<Potential> potentials_on_host(const Problem& problem, const std::vector<size_t>& points) {
  std::vector<Potential> potentials;
  for (size_t point : points) {
    const size_t row = point / problem.side, column = point % problem.side;
    const double x = 1.0 * column / problem.side, y = 1.0 * row / problem.side;
    Potential sum;
    for (const clkit::float4& charge : problem.charges) {
      const double dx = x - charge.x, dy = y - charge.y;
      const double term = charge.w / std::sqrt(dx * dx + dy * dy + charge.z * charge.z);
      sum = {sum.value + term, sum.squares + term * term};
    }
    potentials.push_back(sum);
  }
  return potentials;
}

}  // namespace

int main(int argc, char** argv) try {
  // Options
  std::string names;
  clkit::Sample sample(
      argc, argv, "Shares one job among devices by their speed. --size is the side of a grid.",
      {clkit::option("devices", names, "which to use, as in 0,2 or gpu,cpu; otherwise all")});
  const std::vector<clkit::Device> devices = choose_devices(sample, names);

  // Data
  Problem problem{sample.size({37, 512, 2048}), std::vector<clkit::float4>(sample.suited({11, 1024, 8192}))};
  for (clkit::float4& charge : problem.charges) {
    const std::vector<float> values = sample.random().uniform<float>(3, 0.1f, 1);
    charge = {values[0], values[1], values[2], sample.random().below(2) == 0 ? -1.0f : 1.0f};
  }
  const size_t side = problem.side, pitch = problem.pitch();
  const clkit::Mapping<float> grid = sample.queue().map(
      clkit::Buffer<float>(sample.device(), clkit::element_count({side, pitch}), clkit::Memory::pinned));

  // Kernels
  std::vector<Worker> workers;
  std::vector<double> speeds;
  for (const clkit::Device& device : devices) {
    speeds.push_back(workers.emplace_back(device, problem).measure_speed(grid));
    sample.print("Worker ", workers.size() - 1, ": ", clkit::describe_rate(speeds.back(), "rows/s"), " on ",
                 device.name());
  }
  std::vector<double> fastest_only(speeds.size());
  fastest_only[std::max_element(speeds.begin(), speeds.end()) - speeds.begin()] = 1;

  const auto poison = [&] {
    std::fill(grid.begin(), grid.end(), NAN);
    for (const Worker& worker : workers) worker.poison();
  };
  clkit::Ladder ladder(sample);
  const auto add = [&](const char* name, const std::vector<double>& weights) {
    ladder.add(name, [&, weights] { share(workers, weights, side, grid); }).prepare(poison);
  };
  add("fastest-alone", fastest_only);
  add("equal-shares", std::vector<double>(speeds.size(), 1));
  add("shares-by-speed", speeds);

  // Check
  const std::vector<size_t> checked = sample.spot_checks({side, side}, 1 << 13);
  clkit::HostClock host;
  const std::vector<Potential> expected =
      host.time([&] { return potentials_on_host(problem, checked); }, 1.0 * checked.size() / side / side);

  // Of native_rsqrt, which promises nothing, ask 11 bits. That dwarfs the rounding of the sum. The charges'
  // signs are random, so the terms' errors add up as the root of their squares: allow seven times that.
  constexpr double relative_error = 7 * 0x1p-11;
  ladder.check({}, [&] {
    clkit::Comparison comparison;
    for (size_t i = 0; i < checked.size(); ++i) {
      const float got = grid[checked[i] / side * pitch + checked[i] % side];
      comparison.add(checked[i], got, expected[i].value, relative_error * std::sqrt(expected[i].squares));
    }
    return comparison;
  });

  // Timing
  const clkit::Work work = clkit::Work().items(1.0 * problem.charges.size() * side * side, "pairs");
  host.report(sample, work);
  ladder.time(work);
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
