#pragma once

#include "model.hpp"

#include <clkit/clkit.hpp>

/// What the network makes of some rows, in their order.
struct Evaluation {
  std::vector<float> losses;
  std::vector<uint32_t> guesses;
  double mean_loss = 0, accuracy = 0;
};

/// A model and a dataset on the device.
class Network {
 public:
  Network(const clkit::Queue& queue, const Model& model, const Dataset& data, size_t batch_size);

  /// Runs the batch of `rows` that starts at `first`, and returns its size.
  size_t forward(const clkit::Buffer<uint32_t>& rows, size_t first);
  /// Fills gradients() for the mean loss of the batch that has just gone forward.
  void backward(size_t count);

  Evaluation evaluate(const Rows& rows);

  const clkit::Queue& queue() const { return queue_; }
  const clkit::Program& program() const { return program_; }
  size_t batch_size() const { return batch_size_; }
  const clkit::Buffer<float>& weights() const { return weights_; }
  const clkit::Buffer<float>& gradients() const { return gradients_; }
  /// By position in the rows that have gone forward.
  const clkit::Buffer<float>& losses() const { return losses_; }

 private:
  /// The units between two layers of weights. After each example's units stands a 1, through which
  /// the same matrix product adds the biases, and finds their gradients too.
  struct Level {
    size_t width, stride;
    size_t first_weight;  // of the matrix that leads on to the next level
    clkit::Buffer<float> activations, deltas;
  };

  clkit::Buffer<float> matrix(const clkit::Buffer<float>& all, size_t layer) const;

  clkit::Queue queue_;
  clkit::Program program_;
  size_t batch_size_;
  std::vector<uint32_t> host_classes_;
  clkit::Buffer<uint32_t> classes_, guesses_;
  clkit::Buffer<float> data_, means_, scales_, weights_, gradients_, losses_;
  std::vector<Level> levels_;
};
