#include <clkit/algo/add/add.hpp>

namespace clkit {
namespace {

Expression sum_of(const RawView& a, const RawView& b) {
  // Only unsigned sums are sure to wrap around.
  const std::string type = a.type().name();
  const bool is_signed = a.type() == b.type() && a.type().is_signed_integer() && a.type().size >= 4;
  return {is_signed ? "as_" + type + "(as_u" + type + "(a) + as_u" + type + "(b))" : "a + b",
          {{"a", a}, {"b", b}}};
}

}  // namespace

Event add(const Queue& queue, const RawView& a, const RawView& b, const RawView& c) {
  return detail::map_as("add", queue, sum_of(a, b), "c", c);
}

std::string explain_add(const Device& device, const RawView& a, const RawView& b, const RawView& c) {
  return detail::explain_map("add", device, sum_of(a, b), "c", c);
}

}  // namespace clkit
