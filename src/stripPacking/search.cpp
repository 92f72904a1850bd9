#include "search.hpp"

#include "grid.hpp"

#include <clkit/sample.hpp>

#include <algorithm>
#include <cmath>

namespace {

constexpr double round_seconds = 0.02;     // between competitions; also keeps a desktop responsive
constexpr double ceiling_step = 0.002;     // how far below the best height the next one is sought
constexpr double first_temperature = 0.1;  // in parts of average area
constexpr double snug_share = 0.05;        // of an average part's side
constexpr float competing_share = 0.3f;
constexpr double fewest_trials = 1, most_trials = 1e5;
constexpr size_t warp_size = 32;
constexpr double most_comparisons = 2e9;  // of a shape with a gap, to build the whole population once

/// The same in search.cl.
struct Problem {
  int32_t shape_count, part_count, segment_count;
  int32_t width, snug;
  float largest_girth;
};

/// The same in search.cl.
struct Report {
  float left_over;
  int32_t height, built;
};

Problem describe_problem(const Grid& grid, int32_t parts) {
  Problem problem{};
  problem.shape_count = grid.shapes.size();
  problem.part_count = parts;
  problem.segment_count = parts + 2;
  problem.width = grid.width;
  problem.snug = snug_share * std::sqrt(grid.area / parts);
  for (const Grid::Shape& shape : grid.shapes)
    problem.largest_girth = std::max<float>(problem.largest_girth, shape.width + shape.height);
  return problem;
}

/// The shapes' widths, then their heights, then their twins, each padded to `length`.
std::vector<int32_t> shape_table(const Grid& grid, size_t parts, size_t length) {
  std::vector<int32_t> table(3 * length, INT32_MAX), first_shape(parts, -1);
  int32_t *widths = table.data(), *heights = widths + length, *twins = heights + length;
  for (size_t i = 0; i < grid.shapes.size(); ++i) {
    widths[i] = grid.shapes[i].width;
    heights[i] = grid.shapes[i].height;
    int32_t& first = first_shape[grid.shapes[i].part];
    if (first < 0) first = i;
    twins[i] = first;
    twins[first] = i;
  }
  return table;
}

size_t lanes_for(const clkit::Device& device) {
  return device.traits().target == clkit::Target::cpu ? 16 : 4;
}

/// A CPU runs one plan after another; a GPU runs a warp of them together.
clkit::Range range_for(const clkit::Device& device, const Problem& problem, size_t wanted) {
  const double affordable = most_comparisons / (1.0 * problem.part_count * problem.shape_count);
  const size_t group = device.traits().cpu ? 1 : std::min({warp_size, wanted, device.info().max_group_size});
  return clkit::Range{clkit::round_up(std::min<double>(wanted, affordable), group)}.groups(group);
}

/// The plans, on the device.
class Population {
 public:
  Population(const clkit::Queue& queue, const Grid& grid, size_t parts, const SearchSettings& settings)
      : queue_(queue),
        program_(queue.device(), "search.cl", {{"LANES", lanes_for(queue.device())}}),
        problem_(describe_problem(grid, parts)),
        range_(range_for(queue.device(), problem_, settings.population)),
        random_(settings.seed) {
    const clkit::Device& device = queue.device();
    const size_t plan_length = clkit::round_up(grid.shapes.size() + 1, lanes_for(device));
    shapes_ = queue.upload(shape_table(grid, parts, plan_length));
    plans_ = {device, size() * plan_length};
    next_plans_ = {device, plans_.size()};
    skylines_ = {device, size() * problem_.segment_count};
    reports_ = {device, size()};
    run("invent", next_seed());
  }

  size_t size() const { return range_.items()[0]; }

  std::vector<Report> improve(int32_t ceiling, int32_t trials, double temperature) {
    run("improve", skylines_, ceiling, trials, temperature, next_seed(), reports_);
    return queue_.download(reports_);
  }

  void compete() {
    run("compete", reports_, competing_share, next_seed(), next_plans_);
    std::swap(plans_, next_plans_);
  }

  std::vector<clkit::int2> corners(size_t plan, int32_t ceiling) {
    const clkit::Buffer<clkit::int2> corners(queue_.device(), problem_.shape_count);
    queue_.fill(corners, {-1, -1});
    run("draw", skylines_, ceiling, plan, corners);
    return queue_.download(corners);
  }

 private:
  template <class... Arguments>
  void run(const char* kernel, const Arguments&... arguments) {
    queue_.run(program_.kernel(kernel), range_, problem_, shapes_, plans_, arguments...);
  }
  uint32_t next_seed() { return random_.next(); }

  clkit::Queue queue_;
  clkit::Program program_;
  Problem problem_;
  clkit::Range range_;
  clkit::Random random_;
  clkit::Buffer<int32_t> shapes_, plans_, next_plans_;
  clkit::Buffer<clkit::int2> skylines_;
  clkit::Buffer<Report> reports_;
};

}  // namespace

SearchResult search(const clkit::Queue& queue, const Job& job, const SearchSettings& settings) {
  const Grid grid(job);
  Population population(queue, grid, job.parts.size(), settings);
  SearchResult result;
  result.population = population.size();

  // A round asks every plan to fit all parts under a ceiling. Whenever one does, the ceiling comes down.
  int32_t ceiling = no_ceiling;
  const auto run_round = [&](int32_t trials, double temperature) {
    const std::vector<Report> reports = population.improve(ceiling, trials, temperature);
    const auto best = std::min_element(reports.begin(), reports.end(), [](const Report& a, const Report& b) {
      return std::pair(a.left_over, a.height) < std::pair(b.left_over, b.height);
    });
    int32_t most_built = 0;
    for (const Report& report : reports) {
      result.layouts_built += report.built;
      most_built = std::max(most_built, report.built);
    }
    if (best->left_over == 0) {
      result.layout = grid.to_layout(job, population.corners(best - reports.begin(), ceiling));
      ceiling = std::min<double>(best->height - 1,
                                 std::max<double>(grid.lower_bound, best->height * (1 - ceiling_step)));
    }
    population.compete();
    return most_built;
  };

  // The first round has no ceiling, and compiles the kernels before the clock starts.
  run_round(0, 0);
  queue.finish();
  result.first_height = height_of(result.layout);
  result.layouts_built = 0;

  const clkit::TimingLock lock;
  clkit::Progress progress("packing", settings.seconds);
  const double start = clkit::now(), average_area = grid.area / job.parts.size();
  const auto may_go_on = [&] { return result.seconds < settings.seconds && ceiling >= grid.lower_bound; };
  double trials = 1;
  for (size_t round = 0; round < settings.most_rounds && may_go_on(); ++round) {
    progress.update(result.seconds);
    const int32_t built =
        run_round(trials, first_temperature * average_area * (1 - result.seconds / settings.seconds));
    const double taken = clkit::now() - start - result.seconds;
    trials = std::clamp(built * std::min(2.0, round_seconds / taken) - 1, fewest_trials, most_trials);
    result.seconds += taken;
  }
  return result;
}
