#include "filter.hpp"

#include <clkit/algo/fft/fft.hpp>

#include <algorithm>
#include <cfloat>

using clkit::Buffer;
using clkit::float2;
using clkit::float4;

namespace {

constexpr double target_share = 0.3;                        // of a window's side; the rest is room to move
constexpr double bell_width = 1;                            // its deviation, in cells
constexpr double faintest_edge = 3, beyond_any_edge = 1e4;  // in grey levels for each cell
constexpr double damping = 100;                             // in the mean power of the model's spectrum

/// The same in features.cl.
struct Poses {
  float of[Filter::most_windows][4];
};

/// A small target gets a cell for each pixel.
float half_cells(double pixels, size_t side) { return std::min(pixels, target_share * side) / 2; }

/// Along one axis, the transform of the narrow Gaussian with which the target should answer.
std::vector<float> bell_spectrum(size_t side) {
  std::vector<float> spectrum(side);
  for (size_t i = 0; i < side; ++i)
    spectrum[i] = std::exp(-0.5 * std::pow(2 * M_PI * bell_width * std::min(i, side - i) / side, 2));
  return spectrum;
}

}  // namespace

Filter::Filter(const clkit::Queue& queue, const clkit::Picture& frame, const Box& target, size_t side)
    : queue_(queue),
      side_(side),
      channels_(frame.channels),
      half_size_{half_cells(target.width, side), half_cells(target.height, side)},
      reach_(side / 2.0 - std::max(half_size_.x, half_size_.y) - 2),
      features_program_(queue.device(), "features.cl",
                        {{"SIDE", side}, {"CHANNELS", channels_}, {"MOST_WINDOWS", most_windows}}),
      filter_program_(queue.device(), "filter.cl", {{"SIDE", side}, {"CHANNELS", channels_}}),
      frame_(queue, frame),
      columns_(queue.device(), most_windows * side),
      host_columns_(queue.map(Buffer<float4>(queue.device(), columns_.size(), clkit::Memory::pinned))),
      bell_(queue.upload(bell_spectrum(side))),
      cells_(queue.device(), most_windows * channels_ * side * side),
      features_(queue.device(), cells_.size()),
      first_look_(queue.device(), channels_ * side * side),
      model_(queue.device(), first_look_.size()),
      model_spectrum_(queue.device(), first_look_.size()),
      responses_(queue.device(), most_windows * side * side) {
  upload(frame, {target});

  // Where every edge counts as faint, the features are the plain gradients, scaled down.
  start_model(target, beyond_any_edge);
  contrast_ = beyond_any_edge * std::sqrt(energy_ / (4 * half_size_.x * half_size_.y));
  start_model(target, std::max(faintest_edge, contrast_));
}

void Filter::start_model(const Box& target, double faint_edge) {
  faint_edge_ = faint_edge;
  extract_features({target});
  learn(1);
  score(target);
}

Box Filter::span(const Box& box, double cells) const {
  return Box::around(box.centre_x(), box.centre_y(), cells * box.width / (2 * half_size_.x),
                     cells * box.height / (2 * half_size_.y));
}

clkit::Range Filter::each_cell(size_t planes) const {
  return clkit::Range{side_, side_, planes}.groups(std::min(side_, queue_.device().traits().group_size));
}

clkit::Range Filter::each_column(size_t planes) const {
  return clkit::Range{side_, planes}.groups(std::min(side_, queue_.device().traits().group_size));
}

void Filter::upload(const clkit::Picture& frame, const std::vector<Box>& boxes) {
  double left = INFINITY, top = INFINITY, right = -INFINITY, bottom = -INFINITY;
  for (const Box& box : boxes) {
    const Box window = span(box, side_ + 1.0);
    left = std::min(left, window.x);
    top = std::min(top, window.y);
    right = std::max(right, window.x + window.width);
    bottom = std::max(bottom, window.y + window.height);
  }
  frame_.start(frame, {left, top, right - left, bottom - top});
}

Buffer<float2> Filter::extract_features(const std::vector<Box>& boxes) {
  Poses poses{};
  for (size_t window = 0; window < boxes.size(); ++window) {
    const Box cell = span(boxes[window], 1);
    const double pose[] = {cell.centre_x(), cell.centre_y(), cell.width, cell.height};
    std::copy_n(pose, 4, poses.of[window]);
  }
  queue_.run(features_program_.kernel("resample"), each_cell(boxes.size()), frame_.pixels(), frame_.crop(),
             poses, cells_);
  queue_.run(features_program_.kernel("find_edges"), each_cell(boxes.size()), cells_, faint_edge_, features_);
  return features_.slice(0, boxes.size() * model_.size());
}

clkit::Span<float4> Filter::read_columns(size_t planes) {
  const clkit::Span<float4> columns(host_columns_.data(), planes * side_);
  queue_.read(columns_.slice(0, columns.size()), columns);
  return columns;
}

std::vector<Filter::Peak> Filter::search(const clkit::Picture& frame, const std::vector<Box>& guesses) {
  upload(frame, guesses);
  const size_t windows = guesses.size();
  const Buffer<float2> spectra = extract_features(guesses),
                       responses = responses_.slice(0, windows * side_ * side_);
  clkit::fft(queue_, {side_, side_}, spectra, spectra);
  queue_.run(filter_program_.kernel("correlate"), each_cell(windows), spectra, model_spectrum_, bell_,
             damping * energy_, responses);
  clkit::fft(queue_, {side_, side_}, responses, responses, clkit::FftDirection::inverse);
  queue_.run(filter_program_.kernel("find_peaks"), each_column(windows), responses, reach_, columns_);

  const clkit::Span<float4> columns = read_columns(windows);
  std::vector<Peak> peaks(windows);
  for (size_t window = 0; window < windows; ++window) {
    const float4* first = &columns[window * side_];
    const float4& best =
        *std::max_element(first, first + side_, [](const float4& a, const float4& b) { return a.z < b.z; });
    const Box &guess = guesses[window], cell = span(guess, 1);
    peaks[window] = {
        {guess.x + best.x * cell.width, guess.y + best.y * cell.height, guess.width, guess.height}, best.w};
  }
  return peaks;
}

double Filter::score(const Box& box) {
  queue_.run(filter_program_.kernel("compare"), each_column(channels_), extract_features({box}), half_size_,
             model_, columns_);
  double product = 0, seen = 0;
  energy_ = 0;
  for (const float4& column : read_columns(channels_)) {
    product += column.x;
    seen += column.y;
    energy_ += column.z;
  }
  return product / std::sqrt(seen * energy_ + DBL_MIN);
}

void Filter::learn(float rate) {
  queue_.run(filter_program_.kernel("learn"), each_cell(channels_), features_, half_size_, rate, first_look_,
             model_);
  clkit::fft(queue_, {side_, side_}, model_, model_spectrum_);
}
