#include <clkit/algo/fft/factors.hpp>

#include <clkit/base/shape.hpp>

#include <algorithm>

namespace clkit::detail {
namespace {

std::vector<size_t> small_prime_factors(size_t length) {
  std::vector<size_t> factors;
  for (const size_t prime : {61, 59, 53, 47, 43, 41, 37, 31, 29, 23, 19, 17, 13, 11, 7, 5, 3, 2}) {
    for (; length % prime == 0; length /= prime) factors.push_back(prime);
  }
  return factors;
}

}  // namespace

size_t rough_part(size_t length, size_t largest_prime) {
  for (const size_t prime : small_prime_factors(length)) length /= prime <= largest_prime ? prime : 1;
  return length;
}

std::vector<size_t> even_factors(size_t length, size_t longest) {
  std::vector<size_t> primes = small_prime_factors(length);
  for (size_t count = 1; count < primes.size(); ++count) {
    std::vector<size_t> factors(count, 1);
    for (const size_t prime : primes) *std::min_element(factors.begin(), factors.end()) *= prime;
    if (*std::max_element(factors.begin(), factors.end()) <= longest) return factors;
  }
  return primes;
}

std::vector<size_t> radices_of(size_t length, size_t largest_power) {
  const size_t power_of_two = length & -length;
  std::vector<size_t> radices = even_factors(power_of_two, largest_power);
  for (const size_t prime : small_prime_factors(length / power_of_two)) radices.push_back(prime);
  std::sort(radices.rbegin(), radices.rend());
  return radices;
}

std::vector<size_t> fewest_radices(size_t length, size_t largest) {
  std::vector<size_t> apart = radices_of(length, largest);
  const std::vector<size_t> primes = small_prime_factors(length / (length & -length));
  for (size_t count = std::max<size_t>(primes.size(), 1); count < apart.size(); ++count) {
    std::vector<size_t> joined = primes;
    joined.resize(count, 1);
    size_t doubled = 0;
    while (element_count(joined) < length) doubled = *std::min_element(joined.begin(), joined.end()) *= 2;
    std::sort(joined.rbegin(), joined.rend());
    if (doubled <= largest) return joined;
  }
  return apart;
}

}  // namespace clkit::detail
