// One-sided Jacobi: columns are rotated in pairs until all are orthogonal. That happens to two neighbouring
// blocks of them at a time, by two products and one small kernel. The blocks then swap places, and the
// neighbours are taken at even and odd places in turn, so every block meets every other in a sweep.

#include <clkit/algo/linear/jacobi.hpp>

#include <cmath>

namespace clkit::detail {

const TunedProgram& jacobi_program(const Queue& queue, const RawView& a) {
  const MatrixTable::File file{"jacobi.cl", nullptr};
  static const MatrixTable table{"jacobi",
                                 linear_folder,
                                 {{"nvidia", file, "GROUP=64 HALF=16", {is_small_matrix, "jacobi-small"}},
                                  {"ampere", file, "GROUP=512 HALF=32"},
                                  {"nvidia", file, "GROUP=256 HALF=16"},
                                  {"cpu", file, "GROUP=1 HALF=32"},
                                  {"portable", file, "GROUP=64 HALF=16"}}};
  return program_for(queue, table, a);
}

namespace {

/// The blocks of all the matrices, in one line, with a block of zeros at each end.
class Line {
 public:
  Line(const Queue& queue, Workspace& workspace, const RawView& matrices)
      : queue_(queue),
        tuned_(jacobi_program(queue, matrices)),
        count_(count_of(matrices)),
        n_(rows_of(matrices)),
        side_(std::min(tuned_["HALF"], divide_up(n_, 2))),
        pairs_(divide_up(n_, 2 * side_)),
        now_(new_matrices(queue, &workspace, matrices.type(), {1, n_, (count_ * pairs_ + 1) * 2 * side_})),
        next_(new_matrices(queue, &workspace, matrices.type(), now_.shape())),
        squares_(workspace.take(matrices.type(), columns_of(now_) * 2 * side_)),
        worst_(workspace.take<float>(1)) {
    for (const RawView* line : {&now_, &next_}) queue.fill(Buffer<uint32_t>(line->buffer), 0);
    copy(queue, matrices, this->matrices().sliced(2, 0, n_));
  }

  /// With their padding, whose columns of zeros may be anywhere.
  RawView matrices() const { return cut(now_, side_, count_, pairs_ * 2 * side_); }

  /// Returns the largest cosine that it met between two columns.
  float sweep() {
    queue_.fill(worst_, 0);
    for (size_t round = 0; round < (pairs_ == 1 ? 1 : 2 * pairs_); ++round) {
      const size_t is_odd = round % 2, first = is_odd ? 0 : side_, count = count_ * pairs_ + is_odd;
      const RawView pairs = cut(now_, first, count, 2 * side_);
      const RawView squares = RawView(squares_, Layout({count, 2 * side_, 2 * side_})).transposed();
      multiply_add(queue_, 1, pairs.transposed(), pairs, 0, squares);
      queue_.run(tuned_.kernel("find_rotations"), in_groups(tuned_, count), squares_, side_,
                 uint32_t{round == 0}, pairs_ == 1 ? 2 : 1, is_odd * pairs_, worst_.as<uint32_t>());
      multiply_add(queue_, 1, pairs, squares, 0, cut(next_, first, count, 2 * side_));
      std::swap(now_, next_);
    }
    return queue_.download(worst_)[0];
  }

 private:
  RawView cut(const RawView& line, size_t first, size_t count, size_t width) const {
    const size_t step = line.layout.strides[2];
    return line.sliced(2, first, first + count * width)
        .with(Layout({count, n_, width}, {width * step, 1, step}));
  }

  const Queue& queue_;
  const TunedProgram& tuned_;
  size_t count_, n_, side_, pairs_;
  RawView now_, next_;
  RawBuffer squares_;
  Buffer<float> worst_;
};

}  // namespace

void orthogonalize(const Queue& queue, const RawView& from, const RawView& to) {
  constexpr int most_sweeps = 100;
  const double epsilon = from.type() == element_type<double> ? 0x1p-52 : 0x1p-23;
  // What rounding leaves of a product of two orthogonal columns.
  const double noise = (4 + 2 * std::sqrt(rows_of(from))) * epsilon;

  Workspace workspace(queue);
  Line line(queue, workspace, from);
  for (int sweeps = 1; line.sweep() > noise; ++sweeps) {
    if (sweeps == most_sweeps) throw Error("Jacobi's rotations did not converge");
  }

  const RawView columns = line.matrices();
  put_in_order(queue, columns, column_products(queue, workspace, columns, columns), Order::largest_first, to);
}

RawView column_products(const Queue& queue, Workspace& workspace, const RawView& x, const RawView& y) {
  const RawBuffer sums = workspace.take(x.type(), count_of(x) * columns_of(x));
  for_each_column(queue, "column_products", x, y.buffer.whole(), MatrixSteps(y), sums);
  return {sums, Layout({count_of(x), 1, columns_of(x)})};
}

void put_in_order(const Queue& queue, const RawView& from, const RawView& keys, Order order,
                  const RawView& to, const Buffer<int32_t>& exponents) {
  for_each_column(queue, "put_in_order", from, keys.buffer.whole(), MatrixSteps(keys),
                  static_cast<uint32_t>(order), exponents, to.buffer.whole(), MatrixSteps(to),
                  columns_of(to));
}

}  // namespace clkit::detail
