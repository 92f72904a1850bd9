// eigh and svd make their matrix a band, and solve that by halves.
#pragma once

#include <clkit/algo/linear/common.hpp>

namespace clkit::detail {

/// What is left of square matrices a = Q_left * band * Q_right'. Of symmetric ones, the two are the same.
class Band {
 public:
  /// The largest element of each matrix must be about 1. They are destroyed. Unless they are symmetric, their
  /// transposes follow them in the batch. They are new_matrices().
  Band(const Queue& queue, Workspace& workspace, const RawView& matrices, bool is_symmetric);

  /// The values and the vectors of a come in no order, but in the same. The values have one row.
  struct Solution {
    RawView values, right, left;
  };
  Solution solve(bool wants_vectors) const;

 private:
  void condense(const RawView& matrices) const;
  /// x = Q * x, where Q_right is side 0.
  void reflect(size_t side, const RawView& x) const;

  const Queue& queue_;
  Workspace& workspace_;
  bool is_symmetric_;
  size_t sides_, count_, n_, leaf_, padded_;
  RawView reflections_;
  RawBuffer elements_;
};

}  // namespace clkit::detail
