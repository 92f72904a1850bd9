#include "driver.hpp"

namespace {

using test::Call;
using test::Operation;
using test::queue;

/// Names and their operands, from `first` up to the end or a "/".
std::vector<clkit::Operand> operands_at(Call& call, size_t first) {
  std::vector<clkit::Operand> operands;
  for (size_t i = first; i < call.size() && call.text(i) != "/"; i += 2) {
    if (clkit::contains(call.text(i + 1), ":")) {
      operands.emplace_back(call.text(i), call.view(i + 1));
    } else {
      operands.emplace_back(call.text(i), call.number(i + 1));
    }
  }
  return operands;
}

/// A text with its operands, or an array.
clkit::Expression expression_at(Call& call, size_t first) {
  if (clkit::contains(call.text(first), ":/")) return call.view(first);
  return {call.text(first), operands_at(call, first + 1),
          clkit::contains(call.text(first), "own_") ? "functions.cl" : ""};
}

/// The operands after the "/".
std::vector<clkit::Operand> last_operands(Call& call) {
  size_t first = 0;
  while (first < call.size() && call.text(first++) != "/") {
  }
  return operands_at(call, first);
}

void put(size_t number, const clkit::RawView& out) {
  clkit::map(queue(), {"number", {{"number", number}}}, out);
}

clkit::Operator operator_at(const Call& call, size_t index) {
  if (call.text(index) == "latest") return {"b != 0 ? b : a", "0"};
  return call.text(index) == "max" ? clkit::Operator::max() : clkit::Operator::sum();
}

clkit::SortOptions order_at(const Call& call, size_t index) {
  return {call.text(index) == "descending" ? clkit::SortOrder::descending : clkit::SortOrder::ascending};
}

// clang-format off
const Operation primitives[] = {
    {"copy", [](Call& c) { clkit::copy(queue(), c.view(0), c.view(1)); }},
    {"add", [](Call& c) { clkit::add(queue(), c.view(0), c.view(1), c.view(2)); }},
    {"map", [](Call& c) { clkit::map(queue(), expression_at(c, 1), c.view(0)); }},
    {"reduce", [](Call& c) { clkit::reduce(queue(), c.view(0), c.view(1)); }},
    {"reduce_axes", [](Call& c) { clkit::reduce(queue(), expression_at(c, 3), c.axes(1), c.view(0), operator_at(c, 2)); }},
    {"dot", [](Call& c) { clkit::dot(queue(), c.view(0), c.view(1), c.view(2)); }},
    {"inclusive_scan", [](Call& c) { clkit::inclusive_scan(queue(), c.view(0), c.axes(1), c.view(2), {operator_at(c, 3)}); }},
    {"exclusive_scan", [](Call& c) { clkit::exclusive_scan(queue(), c.view(0), c.view(1)); }},
    {"select", [](Call& c) { clkit::select(queue(), c.view(0), c.view(1), c.text(2), c.view(3)); }},
    {"select_from", [](Call& c) { clkit::select(queue(), expression_at(c, 3), c.view(0), c.text(1), last_operands(c), c.view(2)); }},
    {"histogram", [](Call& c) { clkit::histogram(queue(), c.view(0), c.view(1), c.number(2), c.number(3)); }},
    {"histogram_of", [](Call& c) { clkit::histogram(queue(), expression_at(c, 3), c.view(0), c.number(1), c.number(2)); }},
    {"map_several", [](Call& c) { clkit::map(queue(), expression_at(c, 0), last_operands(c)); }},
    {"argmin", [](Call& c) { clkit::argmin(queue(), expression_at(c, 2), c.axes(1), c.view(0)); }},
    {"argmax", [](Call& c) { clkit::argmax(queue(), expression_at(c, 2), c.axes(1), c.view(0)); }},
    {"argsort", [](Call& c) { clkit::argsort(queue(), c.view(0), c.axes(1), c.view(2), order_at(c, 3)); }},
    {"top_k", [](Call& c) { clkit::top_k(queue(), c.view(0), c.number(1), c.axes(2), c.view(3), c.view(4), order_at(c, 5).order); }},
    {"gather", [](Call& c) { clkit::gather(queue(), c.view(0), expression_at(c, 3), c.view(1), c.axes(2)); }},
    {"scatter", [](Call& c) { clkit::scatter(queue(), c.view(0), expression_at(c, 3), c.view(1), c.axes(2)); }},
    {"scatter_add", [](Call& c) { clkit::scatter_add(queue(), c.view(0), expression_at(c, 3), c.view(1), c.axes(2)); }},
    {"search_sorted", [](Call& c) { clkit::search_sorted(queue(), c.view(0), c.view(1), c.view(2), c.text(3) == "left" ? clkit::Side::left : clkit::Side::right); }},
    {"reduce_segments", [](Call& c) { clkit::reduce_segments(queue(), c.view(0), c.view(1), c.view(2), operator_at(c, 3)); }},
    {"unique", [](Call& c) { put(clkit::unique(queue(), c.view(0), c.view(1)), c.view(2)); }},
    {"reduce_by_key", [](Call& c) { put(clkit::reduce_by_key(queue(), c.view(0), expression_at(c, 4), c.view(1), c.view(2)), c.view(3)); }},
    {"byte_histogram", [](Call& c) { clkit::histogram(queue(), c.view(0), c.view(1)); }},
    {"sort", [](Call& c) { clkit::sort(queue(), c.view(0), c.axes(1), order_at(c, 2)); }},
    {"sort_by_key", [](Call& c) { clkit::sort_by_key(queue(), c.view(0), c.view(1), c.axes(2), order_at(c, 3)); }}};
// clang-format on

}  // namespace
