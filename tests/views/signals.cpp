#include "driver.hpp"

namespace {

using test::Call;
using test::Operation;
using test::queue;

clkit::FftDirection direction_at(const Call& call, size_t index) {
  return call.text(index) == "inverse" ? clkit::FftDirection::inverse : clkit::FftDirection::forward;
}

// clang-format off
const Operation signals[] = {
    {"fft", [](Call& c) { clkit::fft(queue(), c.view(0), c.view(1)); }},
    {"fft_axes", [](Call& c) { clkit::fft(queue(), c.view(0), c.axes(1), c.view(2), direction_at(c, 3)); }},
    {"rfft", [](Call& c) { clkit::rfft(queue(), c.view(0), c.axes(1), c.view(2)); }},
    {"irfft", [](Call& c) { clkit::irfft(queue(), c.view(0), c.axes(1), c.view(2)); }},
    {"convolve", [](Call& c) { clkit::convolve_separable(queue(), c.view(0), c.view(1), c.view(2), c.view(3)); }},
    {"convolve_axes", [](Call& c) { clkit::convolve_separable(queue(), c.view(0), c.axes(1), c.view(2), c.view(3), c.view(4)); }}};
// clang-format on

}  // namespace
