// The algorithms that have no knobs, for `clkit selftest`.

#include "trial.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace {

using clkit::Buffer;
using clkit::Queue;
using Words = std::vector<uint32_t>;

constexpr uint32_t word_count = 1 << 20;

/// The numbers below word_count, each once, in disorder.
uint32_t shuffled(uint32_t i) { return (i * 40503 + 7) % word_count; }

/// run(queue, shuffled, ascending, out) writes `count` words, of which is_right(word, i) judges each.
template <class Run, class IsRight>
Trial::Make on_words(size_t count, Run run, IsRight is_right) {
  return [=](const Queue& queue) {
    Words values(word_count);
    std::iota(values.begin(), values.end(), 0);
    const Buffer<uint32_t> ascending = queue.upload(values), out(queue.device(), word_count);
    std::transform(values.begin(), values.end(), values.begin(), shuffled);
    const Buffer<uint32_t> in = queue.upload(values);
    const auto check = [=] {
      poison(queue, out);
      run(queue, in, ascending, out);
      const Words got = queue.download(out);
      for (uint32_t i = 0; i < count; ++i) {
        if (got[i] == UINT32_MAX || !is_right(got[i], i))
          return clkit::Verdict{false, clkit::concat("result ", i, " is ", got[i])};
      }
      return clkit::Verdict{true, ""};
    };
    return Workload{[=] { run(queue, in, ascending, out); }, check, clkit::Work().items(word_count, "words")};
  };
}

bool is_place_of(uint32_t place, uint32_t value) { return shuffled(place) == value; }
bool is_value_at(uint32_t value, uint32_t place) { return shuffled(place) == value; }
bool is_sum_of_pair(uint32_t sum, uint32_t pair) { return sum == 4 * pair + 1; }

// clang-format off
const Trial argmin("argmin", "", {}, on_words(1,
    [](auto& queue, auto& in, auto&, auto& out) { clkit::argmin(queue, in, clkit::Axes{0}, out.slice(0, 1)); },
    is_place_of));
const Trial argsort("argsort", "", {}, on_words(word_count,
    [](auto& queue, auto& in, auto&, auto& out) { clkit::argsort(queue, in, out); }, is_place_of));
const Trial top_k("top_k", "", {}, on_words(100,
    [](auto& queue, auto& in, auto&, auto& out) { clkit::top_k(queue, in, 100, out.slice(100, 100), out.slice(0, 100)); },
    [](uint32_t place, uint32_t i) { return is_place_of(place, word_count - 1 - i); }));
const Trial gather("gather", "", {}, on_words(word_count,
    [](auto& queue, auto& in, auto& ascending, auto& out) { clkit::gather(queue, ascending, in, out); }, is_value_at));
const Trial scatter("scatter", "", {}, on_words(word_count,
    [](auto& queue, auto& in, auto& ascending, auto& out) { clkit::scatter(queue, ascending, in, out); }, is_place_of));
const Trial scatter_add("scatter_add", "", {}, on_words(word_count / 2,
    [](auto& queue, auto&, auto& ascending, auto& out) {
      queue.fill(out, 0);
      clkit::scatter_add(queue, ascending, {"i / 2", {{"i", ascending}}}, out);
    },
    is_sum_of_pair));
const Trial reduce_by_key("reduce_by_key", "", {}, on_words(word_count / 2,
    [](auto& queue, auto&, auto& ascending, auto& out) {
      clkit::Workspace workspace(queue);
      const Buffer<uint32_t> keys = workspace.take<uint32_t>(word_count);
      clkit::map(queue, {"i / 2", {}}, keys);
      clkit::reduce_by_key(queue, keys, ascending, workspace.take<uint32_t>(word_count), out);
    },
    is_sum_of_pair));
const Trial unique("unique", "", {}, on_words(word_count,
    [](auto& queue, auto& in, auto&, auto& out) { clkit::unique(queue, in, out); }, is_value_at));
const Trial search_sorted("search_sorted", "", {}, on_words(word_count,
    [](auto& queue, auto& in, auto& ascending, auto& out) { clkit::search_sorted(queue, ascending, in, out); },
    is_value_at));
const Trial segments("segments", "", {}, on_words(word_count - 1,
    [](auto& queue, auto& in, auto& ascending, auto& out) {
      clkit::reduce_segments(queue, in, ascending, out.slice(0, word_count - 1));
    },
    is_value_at));
// clang-format on

using Matrix = clkit::View<float>;

constexpr size_t side = 100;

/// run(queue, a, b, x) on the matrix of second differences, for which expected(i) is x[i] in closed form. b
/// is all ones.
template <class Run, class Expected>
Trial::Make on_matrix(Run run, Expected expected, clkit::Tolerance tolerance) {
  return [=](const Queue& queue) {
    std::vector<float> values(side * side), wanted(side);
    for (size_t i = 0; i < side; ++i) {
      values[i * side + i] = 2;
      if (i > 0) values[i * side + i - 1] = values[(i - 1) * side + i] = -1;
      wanted[i] = expected(i);
    }
    const Matrix a(queue.upload(values), {side, side});
    const Buffer<float> b = queue.upload(std::vector<float>(side, 1)), x(queue.device(), side);
    const auto check = [=] {
      poison(queue, x);
      run(queue, a, b, x);
      return clkit::compare(queue.download(x), wanted, tolerance);
    };
    return Workload{[=] { run(queue, a, b, x); }, check};
  };
}

double solution(size_t i) { return (i + 1.0) * (side - i) / 2; }
double eigenvalue(size_t i) { return 2 - 2 * std::cos(M_PI * (i + 1) / (side + 1)); }

// The condition number is about 4000, and the matrix's norm 4.
constexpr clkit::Tolerance of_solutions{0, 4000 * 0x1p-22}, of_values{4 * side * 0x1p-23};

// clang-format off
const Trial lu("lu", "", {}, on_matrix(
    [](auto& queue, auto& a, auto& b, auto& x) { clkit::Lu<float>(queue, a).solve(queue, b, x); }, solution, of_solutions));
const Trial cholesky("cholesky", "", {}, on_matrix(
    [](auto& queue, auto& a, auto& b, auto& x) { clkit::Cholesky<float>(queue, a).solve(queue, b, x); }, solution, of_solutions));
const Trial qr("qr", "", {}, on_matrix(
    [](auto& queue, auto& a, auto& b, auto& x) { clkit::Qr<float>(queue, a).solve(queue, b, x); }, solution, of_solutions));
const Trial least_squares("least_squares", "", {}, on_matrix(
    [](auto& queue, auto& a, auto& b, auto& x) {  // each equation three times
      clkit::Workspace workspace(queue);
      const Matrix tall(workspace.take<float>(3 * side * side), {3, side, side});
      clkit::copy(queue, a, tall);
      clkit::least_squares(queue, tall.reshaped({3 * side, side}), Matrix(b.slice(0, 1), {1}).broadcast_to({3 * side}), x);
    },
    solution, of_solutions));
const Trial rfft("rfft", "", {}, on_matrix(
    [](auto& queue, auto& a, auto&, auto& x) {  // a row has 2 between two -1
      clkit::Workspace workspace(queue);
      const Buffer<clkit::float2> spectrum = workspace.take<clkit::float2>(side + 1);
      const Buffer<float> line = workspace.take<float>(2 * side);
      queue.fill(line, 0);
      clkit::copy(queue, a.at(0, 1), line.slice(0, side));
      clkit::rfft(queue, line, clkit::Axes{0}, spectrum);
      clkit::map(queue, {"length(z)", {{"z", spectrum.slice(0, side)}}}, x);
    },
    [](size_t k) { return 2 - 2 * std::cos(M_PI * k / side); }, of_values));
const Trial eigh("eigh", "", {}, on_matrix(
    [](auto& queue, auto& a, auto&, auto& x) { clkit::eigh(queue, a, x); }, eigenvalue, of_values));
const Trial svd("svd", "", {}, on_matrix(
    [](auto& queue, auto& a, auto&, auto& x) { clkit::svd(queue, a, x); },
    [](size_t i) { return eigenvalue(side - 1 - i); }, of_values));
// clang-format on

}  // namespace
