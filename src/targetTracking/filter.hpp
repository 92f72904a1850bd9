#pragma once

#include "frame_upload.hpp"

#include <clkit/runtime/program.hpp>

/// A correlation filter on the device. It sees a frame through square windows of cells, in which the
/// target always has the same size.
class Filter {
 public:
  static constexpr size_t most_windows = 16;

  /// Where a window holds the best match, and how strongly it answers.
  struct Peak {
    Box box;
    double height;
  };

  /// Learns the target from its first frame. `side`, a power of two, is that of a window in cells.
  Filter(const clkit::Queue& queue, const clkit::Picture& frame, const Box& target, size_t side);

  /// Looks for the target around each of these boxes, at that box's size.
  std::vector<Peak> search(const clkit::Picture& frame, const std::vector<Box>& guesses);
  /// The cosine between the model and what a box near those guesses holds: 1 for a perfect match.
  double score(const Box& box);
  /// Moves the model this share of the way to the box that was last scored.
  void learn(float rate);

  /// A box of the shifts that search() covers around a guess.
  Box reach(const Box& guess) const { return span(guess, 2.0 * reach_); }
  /// The target's typical gradient in the first frame, in grey levels for each cell.
  double contrast() const { return contrast_; }

 private:
  /// This many cells each way, centred on the box.
  Box span(const Box& box, double cells) const;
  clkit::Range each_cell(size_t planes) const;
  clkit::Range each_column(size_t planes) const;
  void start_model(const Box& target, double faint_edge);
  void upload(const clkit::Picture& frame, const std::vector<Box>& boxes);
  clkit::Buffer<clkit::float2> extract_features(const std::vector<Box>& boxes);
  clkit::Span<clkit::float4> read_columns(size_t planes);

  clkit::Queue queue_;
  size_t side_, channels_;
  clkit::float2 half_size_;  // of the target, in cells
  int reach_;                // the largest shift, in cells, at which the target lies wholly in a window
  double energy_ = 0;        // the model's sum of squares
  double contrast_ = 0;
  double faint_edge_ = 0;  // weaker edges count for little, and stronger ones all alike
  clkit::Program features_program_, filter_program_;
  FrameUpload frame_;
  clkit::Buffer<clkit::float4> columns_;
  clkit::Mapping<clkit::float4> host_columns_;
  clkit::Buffer<float> bell_, cells_;
  clkit::Buffer<clkit::float2> features_, first_look_, model_, model_spectrum_, responses_;
};
