// Greedy k-means++ (Arthur and Vassilvitskii, 2007). For each centre it draws a few points, the likelier the
// further they are from the centres so far, and keeps the one that brings all points closest.
#pragma once

#include <clkit/algorithms.hpp>
#include <clkit/sample/random.hpp>

#include <cmath>

inline void seed(const clkit::Queue& queue, const clkit::View<float>& points,
                 const clkit::View<float>& centres, clkit::Random& random) {
  const size_t n = points.shape()[0], clusters = centres.shape()[0], width = points.shape()[1];
  const clkit::Buffer<float> nearest(queue.device(), n), distances(queue.device(), n),
      running(queue.device(), n);
  const clkit::Buffer<uint32_t> drawn(queue.device(), 2 + std::log(clusters));
  const auto nearest_with = [&](size_t point) {
    clkit::reduce(queue, {"(x - c) * (x - c)", {{"x", points}, {"c", points.at(0, point)}}}, clkit::Axes{1},
                  distances);
    return clkit::Expression("fmin(nearest, distance)", {{"nearest", nearest}, {"distance", distances}});
  };

  queue.fill(nearest, INFINITY);
  size_t best = random.below(n);
  for (size_t cluster = 0;;) {
    queue.copy(points.buffer.slice(best * width, width), centres.buffer.slice(cluster * width, width));
    if (++cluster == clusters) return;
    clkit::map(queue, nearest_with(best), nearest);

    clkit::inclusive_scan(queue, nearest, running, {clkit::Operator::sum(), true});
    const clkit::Buffer<float> shares = queue.upload(random.uniform<float>(drawn.size(), 0, 1));
    const clkit::Expression targets("share * total", {{"share", shares}, {"total", running.slice(n - 1, 1)}});
    clkit::search_sorted(queue, running, targets, drawn);
    float least = INFINITY;
    for (const size_t point : queue.download(drawn)) {
      const float total = clkit::reduce<float>(queue, nearest_with(point));
      if (total < least) least = total, best = point;
    }
  }
}
