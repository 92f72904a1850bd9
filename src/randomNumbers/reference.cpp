#include "reference.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <random>

namespace {

using Block = std::array<uint32_t, 4>;

Block philox(Block x, uint64_t seed) {
  for (uint32_t round = 0; round < 10; ++round) {
    const uint32_t key0 = seed + round * 0x9E3779B9, key1 = (seed >> 32) + round * 0xBB67AE85;
    const uint64_t left = uint64_t{0xD2511F53} * x[0], right = uint64_t{0xCD9E8D57} * x[2];
    x = {uint32_t(right >> 32) ^ x[1] ^ key0, uint32_t(right), uint32_t(left >> 32) ^ x[3] ^ key1,
         uint32_t(left)};
  }
  return x;
}

/// Rounded to a float, as on the device.
double uniform(uint32_t word) {
  const volatile float rounded = word;  // volatile, or an x87 keeps more digits
  const volatile float value = rounded * 0x1p-32f + 0x1p-33f;
  return value;
}

}  // namespace

void twisters_on_host(std::vector<uint32_t>& words, size_t length, uint32_t seed) {
  for (size_t first = 0; first < words.size(); first += length) {
    std::generate_n(&words[first], std::min(length, words.size() - first), std::mt19937(seed++));
  }
}

void philox_on_host(std::vector<uint32_t>& words, uint64_t seed) {
  for (size_t counter = 0; counter < words.size() / 4; ++counter) {
    const Block block = philox({uint32_t(counter), 0, 0, 0}, seed);
    std::copy(block.begin(), block.end(), &words[4 * counter]);
  }
}

clkit::Verdict check_normals(const std::vector<float>& normals, const std::vector<uint32_t>& words,
                             const std::vector<size_t>& positions) {
  clkit::Comparison comparison;
  for (size_t i : positions) {
    const double radius = std::sqrt(-2 * std::log(uniform(words[i / 2 * 2])));
    const double angle = 2 * M_PI * uniform(words[i / 2 * 2 + 1]);
    // The standard allows 3 ulp for log, which sqrt halves, 3 for sqrt and 4 for sinpi.
    comparison.add(i, normals[i], radius * (i % 2 ? std::sin(angle) : std::cos(angle)),
                   9 * FLT_EPSILON * radius);
  }
  return comparison;
}

// The C++ standard gives the 10000th word from the seed 5489.
clkit::Verdict check_published_twister(const clkit::Sample& sample, const clkit::Program& program) {
  const clkit::Buffer<uint32_t> out = sample.output<uint32_t>(10000);
  Twisters(sample.queue(), program, 1, out.size(), 5489).by_groups(out);
  const uint32_t last = sample.queue().download(out).back();
  return {last == 4123659995, clkit::concat("word 10000 is ", last)};
}

// The known answers of the Random123 library: zeros, ones, and the digits of pi.
clkit::Verdict check_published_philox(const clkit::Sample& sample, const Philox& philox) {
  struct Known {
    clkit::uint4 counter;
    uint64_t key;
    Block answer;
  };
  constexpr Known known[] = {
      {{0, 0, 0, 0}, 0, {0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}},
      {{~0u, ~0u, ~0u, ~0u}, UINT64_MAX, {0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}},
      {{0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344},
       0x299f31d0a4093822,
       {0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}}};

  clkit::Comparison comparison;
  for (const auto& [counter, key, answer] : known) {
    const clkit::Buffer<uint32_t> out = sample.output<uint32_t>(philox.step());
    philox.words(out, key, counter);
    const std::vector<uint32_t> got = sample.queue().download(out);
    for (size_t i = 0; i < answer.size(); ++i) comparison.add_exact(i, got[i], answer[i]);
  }
  return comparison;
}
