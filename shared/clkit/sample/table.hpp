#pragma once

#include <clkit/sample/peaks.hpp>

namespace clkit::detail {

/// One row of a sample's table of times. Without `peaks` the share of the peak is left out.
struct TimeRow {
  std::string name;
  Work work;
  Timing timing;
  const Peaks* peaks;
};

std::string text_heading();
std::string as_text(const TimeRow& row);
std::string csv_heading();
std::string as_csv(const TimeRow& row, const Device& device);

}  // namespace clkit::detail
