#include "deriche.hpp"

#include <array>
#include <cmath>
#include <complex>

namespace {

using Complex = std::complex<double>;

/// (cosine * cos(frequency x) + sine * sin(frequency x)) * exp(-decay x), with x in deviations.
struct Wave {
  double cosine, sine, frequency, decay;
};
constexpr Wave waves[] = {{1.680, 3.735, 0.6318, 1.783}, {-0.6803, -0.2598, 1.997, 1.723}};

clkit::float4 pack(std::complex<float> first, std::complex<float> second) {
  return {first.real(), second.real(), first.imag(), second.imag()};
}

std::array<Complex, 2> unpack(clkit::float4 pair) {
  return {Complex(pair.x, pair.z), Complex(pair.y, pair.w)};
}

}  // namespace

Filter design_filter(double sigma, int segment) {
  const auto pole_of = [&](const Wave& wave) {
    return std::exp(Complex(-wave.decay, wave.frequency) / sigma);
  };
  Filter filter{};
  filter.pole = pack(std::complex<float>(pole_of(waves[0])), std::complex<float>(pole_of(waves[1])));

  // The rest follows from the poles as they were rounded, so that the weights still add up to 1.
  const std::array<Complex, 2> poles = unpack(filter.pole);
  const auto both = [](auto value) {
    return pack(std::complex<float>(value(0)), std::complex<float>(value(1)));
  };
  const auto residue = [](int k) { return Complex(waves[k].cosine, -waves[k].sine); };
  double total = 0;
  for (int k = 0; k < 2; ++k) total += (residue(k) * (1.0 + poles[k]) / (1.0 - poles[k])).real();

  filter.residue = both([&](int k) { return residue(k) / total; });
  filter.settled = both([&](int k) { return 1.0 / (1.0 - poles[k]); });
  filter.leap = both([&](int k) { return std::pow(poles[k], segment); });
  return filter;
}
