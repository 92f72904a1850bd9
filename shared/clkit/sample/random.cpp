#include <clkit/sample/random.hpp>

#include <cmath>

namespace clkit {

double Random::normal() {
  const double radius = std::sqrt(-2 * std::log(1 - real()));
  return radius * std::cos(2 * M_PI * real());
}

}  // namespace clkit
