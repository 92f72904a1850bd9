// How a smooth length is cut into passes over memory, and a pass into stages of butterflies.
#pragma once

#include <cstddef>
#include <vector>

namespace clkit::detail {

/// The product of the prime factors above this one, which may be 61 at most.
size_t rough_part(size_t length, size_t largest_prime);

/// The sizes of butterflies whose product is `length`, largest first: odd primes, and as few powers
/// of two as will stay within `largest_power`.
std::vector<size_t> radices_of(size_t length, size_t largest_power);

/// The same, but odd primes take on powers of two, within `largest`, where that saves a butterfly.
std::vector<size_t> fewest_radices(size_t length, size_t largest);

/// As few factors of `length` as will stay within `longest`, about equal in size.
std::vector<size_t> even_factors(size_t length, size_t longest);

}  // namespace clkit::detail
