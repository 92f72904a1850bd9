// Lloyd's step: each point joins its nearest centre, and each centre moves to the mean of its points.
#pragma once

#include <clkit/algorithms.hpp>

#include <algorithm>
#include <optional>

class Lloyd {
 public:
  Lloyd(const clkit::Queue& queue, clkit::View<float> points, size_t clusters)
      : centres(matrix(queue, clusters, points.shape()[1])),
        labels(queue.device(), points.shape()[0]),
        counts(queue.device(), clusters),
        queue_(queue),
        points_(std::move(points)),
        products_(matrix(queue, std::clamp<size_t>(products_at_once(queue) / clusters, 1, labels.size()),
                         clusters)),
        sums_(matrix(queue, clusters, points_.shape()[1])),
        squares_(queue.device(), clusters),
        strays_(queue.device(), 1) {
    // With few coordinates, a GPU would spend its time on storing the products and reading them again.
    const size_t coordinates = points_.shape()[1];
    const clkit::Target target = queue.device().traits().target;
    if (coordinates > 64 || target == clkit::Target::cpu || target == clkit::Target::mali) return;
    const bool is_nvidia = target == clkit::Target::nvidia;
    held_ = is_nvidia && coordinates <= 32 ? 4 : 2;
    nearest_ =
        clkit::Program(queue.device(), "nearest.cl",
                       {{"COORDINATES", coordinates}, {"GROUP", is_nvidia ? 128 : 64}, {"HELD", held_}})
            .kernel("nearest");
  }

  /// |x - c|² is |x|² + |c|² - 2 x·c, and |x|² is the same for every centre.
  void assign() const {
    clkit::reduce(queue_, {"c * c", {{"c", centres}}}, clkit::Axes{1}, squares_);
    if (nearest_) {
      queue_.run(*nearest_, clkit::cover(clkit::divide_up(labels.size(), held_)), points_.buffer,
                 labels.size(), centres.buffer, squares_, counts.size(), labels);
      return;
    }
    for (size_t first = 0, count; first < labels.size(); first += count) {
      count = std::min(products_.shape()[0], labels.size() - first);
      const clkit::View<float> products = products_.sliced(0, 0, count);
      clkit::gemm(queue_, points_.sliced(0, first, first + count), centres.transposed(), products);
      clkit::argmin(queue_, {"square - 2 * product", {{"square", squares_}, {"product", products}}},
                    clkit::Axes{1}, labels.slice(first, count));
    }
  }

  /// A centre without points stays where it is.
  void move_centres() const {
    queue_.fill(sums_.buffer, 0);
    clkit::scatter_add(queue_, points_, labels, sums_, clkit::Axes{0}, strays_);
    clkit::histogram(queue_, {"label + 0.5f", {{"label", labels}}}, counts, 0, counts.size());
    const clkit::View<uint32_t> column = clkit::view(counts, {counts.size(), 1});
    clkit::map(queue_, {"count > 0 ? sum / count : c", {{"count", column}, {"sum", sums_}, {"c", centres}}},
               centres);
  }

  const clkit::View<float> centres;
  const clkit::Buffer<uint32_t> labels, counts;

 private:
  static clkit::View<float> matrix(const clkit::Queue& queue, size_t rows, size_t columns) {
    return clkit::view(clkit::Buffer<float>(queue.device(), rows * columns), {rows, columns});
  }

  /// So few that argmin finds them in the cache, where gemm has left them.
  static size_t products_at_once(const clkit::Queue& queue) {
    return std::min<size_t>(queue.device().info().compute_units << 18, 1 << 23);
  }

  clkit::Queue queue_;
  clkit::View<float> points_, products_, sums_;
  clkit::Buffer<float> squares_;
  clkit::Buffer<uint32_t> strays_;
  std::optional<clkit::Kernel> nearest_;
  size_t held_ = 1;
};
