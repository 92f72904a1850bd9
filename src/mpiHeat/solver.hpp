#pragma once

#include "field.hpp"
#include "halo.hpp"

#include <clkit/runtime/program.hpp>

/// Advances this rank's block on its device. Every rank must take each step together.
class Solver {
 public:
  Solver(const clkit::Device& device, const Partition& partition, const InitialField& initial, float rate);

  /// One step, in which the faces travel while the block is updated.
  void step();
  void finish() const { queue_.finish(); }
  /// The block's cells, in C order.
  std::vector<float> values() const;

  // The halves of a step, to time them apart. They do not advance the field.
  void compute();
  void exchange();
  size_t halo_bytes() const { return halo_.outgoing().bytes(); }

 private:
  clkit::Event update_faces();
  void receive_faces(const clkit::Event& packed);

  clkit::Queue queue_;
  Storage storage_;
  float rate_;
  clkit::Buffer<float> now_, next_;
  Halo halo_;
  clkit::Program program_;
};
