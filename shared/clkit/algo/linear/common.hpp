// What the parts of this folder share. Inside it, matrices are Views of three axes, the first for the batch.
#pragma once

#include <clkit/algo/linear/linear.hpp>
#include <clkit/array/call_key.hpp>
#include <clkit/array/matrices.hpp>
#include <clkit/array/short_launches.hpp>
#include <clkit/array/staging.hpp>
#include <clkit/tuning/kernel_table.hpp>

namespace clkit::detail {

inline constexpr const char* linear_folder = "clkit/algo/linear/";

inline size_t count_of(const RawView& matrices) { return matrices.shape()[0]; }
inline size_t rows_of(const RawView& matrices) { return matrices.shape()[1]; }
inline size_t columns_of(const RawView& matrices) { return matrices.shape()[2]; }

/// As in common.h. It goes to a kernel after the whole() buffer.
struct MatrixSteps {
  explicit MatrixSteps(const RawView& matrices)
      : start(matrices.buffer.offset()),
        matrix(matrices.layout.strides[0]),
        row(matrices.layout.strides[1]),
        column(matrices.layout.strides[2]) {}

  int64_t start, matrix, row, column;
};

/// Rows [top, bottom) of columns [left, right).
RawView block(const RawView& matrices, size_t top, size_t bottom, size_t left, size_t right);
/// From the workspace, if there is one.
RawBuffer allocate(const Queue& queue, Workspace* memory, ElementType type, size_t count);
/// New matrices with dense columns.
RawView new_matrices(const Queue& queue, Workspace* memory, ElementType type, const Shape& shape);
/// With the batch's own axes in place of the first.
RawView with_batch(const RawView& matrices, const Shape& batch);

/// The view with its batch as one axis. If it cannot be that where it lies, `otherwise` gives a stand-in.
RawView as_matrices(Staging& staging, const RawView& view, RawBuffer (Staging::*otherwise)(const RawView&));
/// As a matrix of one row.
RawView diagonal_of(const RawView& matrices);
/// To new_matrices().
void write_identity(const Queue& queue, const RawView& matrices);

/// c = alpha * a * b + beta * c.
Event multiply_add(const Queue& queue, double alpha, const RawView& a, const RawView& b, double beta,
                   const RawView& c);
/// x = a^-1 * x, for the triangle of a.
void substitute(const Queue& queue, const RawView& a, Triangle triangle, const RawView& x);

/// Where the verdicts on a batch go: to `words`, and by the same kernel to the caller's status, if it is
/// dense.
struct Verdicts {
  Verdicts(Buffer<uint32_t> own, const MatrixStatus& status);

  Verdicts part(size_t first, size_t count) const;
  /// For matrices without elements.
  void pass_all(const Queue& queue) const;
  /// Copies the words to a status that is not dense. Without one it waits, and throws for the first that is
  /// not 0.
  void report(const Queue& queue, const MatrixStatus& status, const char* name, const char* fault) const;
  /// Launches a kernel whose last parameters are those of Verdicts in verdict.h.
  template <class... First>
  Event run(const Queue& queue, const Kernel& kernel, const Range& range, const First&... first) const {
    return queue.run(kernel, range, first..., words, reported.whole(), reported.offset());
  }

  Buffer<uint32_t> words, reported;
};
inline void add_to(CallKey& key, const Verdicts& verdicts) { key.add(verdicts.words, verdicts.reported); }

/// Calls `factor(first, count)` for parts of the batch, each so small that no launch nears a watchdog.
template <class Factor>
Event in_short_batches(const Queue& queue, const RawView& a, const Factor& factor) {
  const uint64_t work = uint64_t{rows_of(a)} * columns_of(a) * std::min(rows_of(a), columns_of(a));
  return in_parts(queue, count_of(a), jobs_in_a_launch(queue.device(), work), factor);
}
inline RawView part_of(const RawView& matrices, size_t first, size_t count) {
  return matrices.sliced(0, first, first + count);
}

/// A QR factorization. Q is a product of reflections 1 - v * v', and a block of those is
/// 1 - V * U^-1 * V', where U is the unit upper triangle of V' * V.
struct Reflections {
  /// Room for R and for the products of the matrices a, which factor() turns into the vectors.
  static Reflections of(const Queue& queue, Workspace* memory, const RawView& a);
  /// Of vectors that are already made. It has no R.
  static Reflections from_vectors(const Queue& queue, Workspace& workspace, const RawView& vectors);

  /// Without `keeps_q`, only R is of use afterwards.
  void factor(const Queue& queue, bool keeps_q = true) const;
  /// Factors a copy of a, and gives each matrix a status.
  Event factor_and_judge(const Queue& queue, const RawView& a, const Verdicts& verdicts) const;
  /// x = Q * x, or Q' * x, with the square Q.
  void apply(const Queue& queue, const RawView& x, bool transposed) const;
  /// Writes Q's first columns to new_matrices().
  void write_q(const Queue& queue, const RawView& q) const;
  /// Turns b into the x that leaves the least residual, at its top.
  void solve(const Queue& queue, const RawView& b) const;

  RawView vectors, r, products;  // those of each block stand side by side
};

/// The b and x of a solver, checked. All the b that share a matrix of a become columns of one matrix.
class RightSides {
 public:
  /// `a` has three axes, and stands for a batch of this shape.
  RightSides(Checks& checks, const Shape& batch, const Shape& a, ElementType type, const RawView& b,
             const RawView& x, InPlace in_place = InPlace::allowed);

  bool empty() const { return x_.size() == 0; }
  size_t columns() const { return columns_; }
  /// b in new matrices, which have room for x too.
  RawView load(const Queue& queue, Workspace& workspace) const;
  /// Writes x from the top of such matrices. Those whose status, if any, is not 0 give NaN.
  Event store(const Queue& queue, const RawView& work, const Buffer<uint32_t>& status = {}) const;
  /// b as matrices with a's batch and columns(), where it lies if it can be. They must not be written.
  RawView read(const Queue& queue, Workspace& workspace) const;
  /// x as such matrices, if it is that where it lies.
  std::optional<RawView> x_in_place() const { return as_columns(x_); }

 private:
  std::optional<RawView> as_columns(const RawView& side) const;
  /// The top rows of such matrices, in the shape of b or x.
  RawView spread(const RawView& work, size_t rows) const;

  Shape batch_;  // of a, with as many axes as that of x
  RawView b_, x_;
  size_t columns_ = 0;
};

/// The kernels of small.cl, if they suit these matrices and the device, and the range that covers them.
struct SmallKernels {
  const TunedProgram& tuned;
  Range range;
  bool judges;  // or else their verdicts are still to be made
};
std::optional<SmallKernels> small_kernels(const Queue& queue, const RawView& a);
/// The kernels of judge.cl, for matrices of this size.
const TunedProgram& judge_program(const Queue& queue, const RawView& matrices);
/// A launch of one of them that gives each matrix a crew, as in crew.h, and each group room for some vectors.
struct Crews {
  const TunedProgram& tuned;
  Range range;
  RawBuffer room;
  size_t size;
  Buffer<uint32_t> exchange;
};
constexpr size_t probe_vectors = 5, rank_vectors = 2;  // as in verdict.h
Crews crews_for(const Queue& queue, Workspace& workspace, const RawView& matrices, size_t vectors);
/// For each column: the sum of its magnitudes, the largest, or the largest in the upper triangle.
enum class Measure : uint32_t { sum, largest, largest_of_upper };
void measure_columns(const Queue& queue, const RawView& matrices, Measure measure, const RawBuffer& out);
/// For the factors of a by LU or, without pivots, by Cholesky.
Event judge_factors(const Queue& queue, const RawView& a, const RawView& factors, const RawBuffer& pivots,
                    const Verdicts& verdicts);
/// Gives a status to each upper triangle r.
Event judge_rank(const Queue& queue, const RawView& r, const Verdicts& verdicts);

/// The macros of every kernel here.
Defines defines_for(const Queue& queue, const RawView& matrices);
/// The memory of exchange.h, with this many bytes of places, if groups share their work.
Buffer<uint32_t> exchange_for(const Queue& queue, Workspace& workspace, bool is_shared, size_t bytes);
/// Whether groups of this many rows, all running at once, can hold these columns.
template <size_t Rows>
bool fits_groups_of(const Device& device, const RawView& matrices) {
  return rows_of(matrices) <= Rows * device.info().compute_units;
}
template <size_t Rows>
bool has_at_most(const Device& /*device*/, const RawView& matrices) {
  return rows_of(matrices) <= Rows;
}

/// A table for kernels in which one group works on a whole matrix, or on a panel of its columns.
using MatrixTable = KernelTable<RawView, std::nullptr_t>;
const TunedProgram& program_for(const Queue& queue, const MatrixTable& table, const RawView& matrices);
inline bool is_small_matrix(const Device& /*device*/, const RawView& matrices) {
  return rows_of(matrices) <= 32 && columns_of(matrices) <= 32;
}
/// Whether two of its columns fit in so many bytes.
template <size_t Bytes>
bool is_held_in(const Device& /*device*/, const RawView& matrices) {
  return 2 * (rows_of(matrices) | 1) * matrices.type().size <= Bytes;
}
/// How many of these columns make a panel: all, up to the row's WHOLE, or else its WIDTH, if they fit in its
/// HELD bytes of local memory.
size_t panel_width(const TunedProgram& tuned, const RawView& matrices);

}  // namespace clkit::detail
