// An operand on its way to a tensor-core kernel, which reads it in place wherever it can.
#pragma once

#include <clkit/algo/tensor/tensor.hpp>
#include <clkit/runtime/workspace.hpp>

namespace clkit::detail {

/// As in tiles.h: all in bytes.
struct alignas(8) Layout {
  uint64_t offset, row, matrix;

  /// Whether every row starts at a multiple of this.
  bool aligned_to(size_t bytes) const { return (offset | row | matrix) % bytes == 0; }
};

/// TMA and cp.async move pieces of 16 bytes, and the L2 cache answers for one line at a time.
inline constexpr size_t piece_bytes = 16, line_bytes = 128;

/// Matrices as a kernel takes them.
struct Matrices {
  RawBuffer bytes;
  Layout layout;
};

Matrices as_stored(const Operand& operand, size_t batch);

class Input {
 public:
  enum class Role { a, b };

  /// `takes_k_down` says whether the kernel can read this operand if it has a row for each k.
  Input(const Product& product, Role role, bool takes_k_down);

  /// Whether the kernel finds a row for each k.
  bool k_down() const { return stored_k_down_ && treatment_ != Treatment::pack; }
  /// The length of k for the kernel.
  size_t kernel_k() const;
  /// Its name in formats.h.
  const char* format() const { return split_ ? "SPLIT" : format_of(operand_.buffer); }
  /// Whether the kernel finds rows that start in the middle of a line, and so take two requests.
  bool straddles() const { return treatment_ == Treatment::none && !stored_.layout.aligned_to(line_bytes); }

  /// Enqueues the copy, if one is needed.
  Matrices prepare(const Queue& queue, Workspace& workspace) const;

 private:
  enum class Treatment { none, realign, pack };

  Matrices realign(const Queue& queue, Workspace& workspace) const;
  Matrices pack(const Queue& queue, Workspace& workspace) const;

  const Operand& operand_;
  Matrices stored_;
  size_t side_, k_, matrices_;  // the side is m or n
  bool is_b_, split_, stored_k_down_;
  Treatment treatment_ = Treatment::none;
};

}  // namespace clkit::detail
