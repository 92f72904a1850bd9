#include "job.hpp"

#include <clkit/base/error.hpp>
#include <clkit/base/text.hpp>

#include <algorithm>
#include <cinttypes>
#include <cmath>

using clkit::concat;

namespace {

constexpr Length one_unit = 1000000000;

}  // namespace

Length to_length(double units) { return std::llround(units * one_unit); }

double to_units(Length length) { return static_cast<double>(length) / one_unit; }

std::string describe(Length length) {
  std::string text = clkit::format("%" PRId64 ".%09" PRId64, length / one_unit, length % one_unit);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.back() == '.') text.pop_back();
  return text;
}

void Job::require_fit() const {
  std::vector<std::string> faults;
  for (const Part& part : parts) {
    const bool fits_turned = part.height <= width;
    if (part.width <= width || (rotate && fits_turned)) continue;
    const std::string fault = concat(part.source, ": \"", part.name, "\" is ", describe(part.width), " by ",
                                     describe(part.height), " and does not fit a strip of width ",
                                     describe(width), fits_turned ? "; --rotate would turn it" : "");
    if (faults.empty() || faults.back() != fault) faults.push_back(fault);
  }
  if (!faults.empty()) throw clkit::InputError(clkit::join(faults, "\n"));
}

double Job::lower_bound() const {
  double area = 0;
  Length tallest = 0;
  for (const Part& part : parts) {
    area += to_units(part.width + kerf) * to_units(part.height + kerf);
    const auto [shorter, longer] = std::minmax(part.width, part.height);
    tallest = std::max(tallest, !rotate ? part.height : longer <= width ? shorter : longer);
  }
  return std::max(to_units(tallest), area / to_units(width + kerf) - to_units(kerf));
}

std::vector<Part> cut_square(Length side, size_t count, clkit::Random& random) {
  if (count > most_parts) throw clkit::InputError(concat("--size: the limit is ", most_parts, " parts"));
  const Length step = std::max<Length>(side / 1000, 1);
  const auto smaller = [](const Part& a, const Part& b) {
    return 1.0 * a.width * a.height < 1.0 * b.width * b.height;
  };

  std::vector<Part> parts = {{"", side, side, "the built-in job"}};
  while (parts.size() < count) {
    Part& largest = *std::max_element(parts.begin(), parts.end(), smaller);
    Length Part::*longer = largest.width > largest.height ? &Part::width : &Part::height;
    Part offcut = largest;
    offcut.*longer = std::llround(random.real(0.25, 0.75) * largest.*longer / step) * step;
    largest.*longer -= offcut.*longer;
    parts.push_back(offcut);
  }
  for (size_t i = 0; i < count; ++i) parts[i].name = concat("p", i + 1);
  return parts;
}
