#include "driver.hpp"

namespace {

using test::Call;
using test::Operation;
using test::queue;

/// The text at `first`, and the names and operands that follow it to the end.
clkit::Expression expression_at(Call& call, size_t first) {
  std::vector<clkit::Operand> operands;
  for (size_t i = first + 1; i < call.size(); i += 2) {
    if (clkit::contains(call.text(i + 1), ":")) {
      operands.emplace_back(call.text(i), call.view(i + 1));
    } else {
      operands.emplace_back(call.text(i), call.number(i + 1));
    }
  }
  return {call.text(first), operands};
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
    {"histogram", [](Call& c) { clkit::histogram(queue(), c.view(0), c.view(1), c.number(2), c.number(3)); }},
    {"byte_histogram", [](Call& c) { clkit::histogram(queue(), c.view(0), c.view(1)); }},
    {"sort", [](Call& c) { clkit::sort(queue(), c.view(0), c.axes(1), order_at(c, 2)); }},
    {"sort_by_key", [](Call& c) { clkit::sort_by_key(queue(), c.view(0), c.view(1), c.axes(2), order_at(c, 3)); }}};
// clang-format on

}  // namespace
