#pragma once

#include "network.hpp"

/// Trains a network with Adam, at a rate that falls to 0 along half a cosine.
class Trainer {
 public:
  Trainer(Network& network, const Rows& rows, size_t epochs, double rate, uint64_t seed);

  /// Goes through the rows once, in a new order, and returns their mean loss. That number is all
  /// that leaves the device.
  double run_epoch();

 private:
  void descend();

  Network& network_;
  clkit::Random random_;
  double rate_, total_steps_, steps_ = 0;
  clkit::Buffer<uint32_t> rows_, lots_;
  clkit::Buffer<float> means_, squares_;  // running averages of each weight's gradient and its square
};
