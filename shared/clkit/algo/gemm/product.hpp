// What the parts of gemm share.
#pragma once

#include <clkit/algo/gemm/gemm.hpp>
#include <clkit/array/matrices.hpp>
#include <clkit/runtime/workspace.hpp>
#include <clkit/tuning/kernel_table.hpp>

namespace clkit::detail {

inline constexpr const char* gemm_folder = "clkit/algo/gemm/";

/// A call that has been checked. Each view has one axis for the batch. No size is 0, nor is alpha.
struct Product {
  RawView a, b, c;
  double alpha, beta;
  Precision precision;
  size_t sharing_bytes;

  size_t batch() const { return c.shape()[0]; }
  size_t m() const { return c.shape()[1]; }
  size_t n() const { return c.shape()[2]; }
  size_t k() const { return a.shape()[2]; }
  size_t tiles(size_t rows, size_t columns) const {
    return divide_up(m(), rows) * divide_up(n(), columns) * batch();
  }
  /// Every tile reads the same few lines of a hot operand. They would queue for them at the L2 cache, so each
  /// multiprocessor keeps a copy in its own.
  bool has_hot_a() const { return m() <= 32 && n() >= 1024; }
  bool has_hot_b() const { return n() <= 32 && m() >= 1024; }
  bool is_split() const { return a.type() == element_type<float> && precision == Precision::split; }
  ElementType sum_type() const { return a.type().size == 2 ? element_type<float> : a.type(); }

  /// b' * a', whose result is c'.
  Product mirrored() const {
    return {b.transposed(), a.transposed(), c.transposed(), alpha, beta, precision, sharing_bytes};
  }
  /// Plain a * b, into other memory.
  Product into(const RawView& sums) const { return {a, b, sums, 1, 0, precision, sharing_bytes}; }
};

/// As in problem.h.
struct alignas(8) Steps {
  explicit Steps(const RawView& matrices)
      : offset(matrices.buffer.offset()),
        stride(storage_of(matrices).stride),
        leading(storage_of(matrices).leading) {}

  uint64_t offset, stride;
  uint32_t leading;
};
struct Problem {
  explicit Problem(const Product& p)
      : a(p.a), b(p.b), c(p.c), m(p.m()), n(p.n()), k(p.k()), batch(p.batch()), slice_k(k) {}

  Steps a, b, c;
  uint32_t m, n, k, batch, slices = 1, slice_k;
};

/// Whether every stored row starts at a multiple of this.
inline bool is_aligned(const RawView& matrices, size_t bytes) {
  const Steps steps(matrices);
  return (steps.offset | steps.stride | steps.leading) * matrices.type().size % bytes == 0;
}

/// Scratch memory for matrices of this shape. Its stored rows are padded to a `multiple` of elements.
RawView scratch_matrices(Workspace& workspace, ElementType type, const Shape& shape, bool transposed,
                         size_t multiple = 1);
/// A copy in such memory. A matrix that the whole batch shares is copied once.
RawView copied(const Queue& queue, Workspace& workspace, const RawView& matrices, ElementType type,
               bool transposed, size_t multiple = 1);

/// Two products that do the same in turn. The axes 0 to 3 are the batch, m, n and k.
std::array<Product, 2> halves(const Product& product, size_t axis);

/// Cuts a product into several, none of whose a, b or c has more than `most` elements, unless one row has.
std::vector<Product> cut_product(Product product, uint64_t most);

/// These take regular storage, and a c that is not transposed. The first is for float and double on any
/// device, by fused multiply-adds; on a CPU, a and b may have 16 bits. The second is for Ampere and later.
Event plain_product(const Queue& queue, const Product& product);
Event tensor_core_product(const Queue& queue, const Product& product);

}  // namespace clkit::detail
