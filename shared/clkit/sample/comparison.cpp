#include <clkit/sample/comparison.hpp>

#include <clkit/base/text.hpp>

#include <algorithm>
#include <cmath>

namespace clkit {

void Comparison::add_difference(size_t index, double got, double expected, double allowed_error) {
  const double error = std::fabs(got - expected);
  if (std::isfinite(error) && error <= allowed_error) {
    largest_error_ = std::max(largest_error_, error);
    largest_share_ = std::max(largest_share_, error / allowed_error);
  } else if (wrong_++ == 0) {
    const char* hint = std::isnan(got) ? " (was it never written?)" : "";
    note_wrong(
        index, format("%.9g%s", got, hint),
        allowed_error > 0 ? format("%.9g within %.2g", expected, allowed_error) : format("%.9g", expected));
  }
}

void Comparison::add_undefined(size_t index, double got) {
  ++undefined_;
  if (std::isfinite(got) && wrong_++ == 0) note_wrong(index, to_text(got), "NaN or infinity");
}

void Comparison::note_wrong(size_t index, const std::string& got, const std::string& expected) {
  reject(concat("element ", index, " is ", got, ", expected ", expected));
}

void Comparison::reject(const std::string& cause) {
  if (first_fault_.empty()) first_fault_ = cause;
}

Comparison::operator Verdict() const {
  if (wrong_ > 0)
    return {false, concat(wrong_, " of ", count_ + undefined_, " values are wrong; ", first_fault_)};
  if (!first_fault_.empty()) return {false, first_fault_};

  std::string detail = concat(count_, count_ == 1 ? " value" : " values");
  detail += largest_error_ == 0 ? ", exact"
                                : format(", largest error %.2g, at most %.*g%% of the tolerance",
                                         largest_error_, largest_share_ < 0.99 ? 2 : 3, 100 * largest_share_);
  if (undefined_ > 0)
    detail += concat("; ", undefined_, " not checked, where the input makes them NaN or infinite");
  return {true, detail};
}

}  // namespace clkit
