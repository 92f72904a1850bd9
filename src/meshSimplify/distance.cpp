#include "distance.hpp"

#include "geometry.hpp"

#include <clkit/base/text.hpp>
#include <clkit/sample/random.hpp>

#include <cfloat>

namespace {

double squared_distance(const Point& point, const Box& box) {
  double sum = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double outside = std::max({box.low[axis] - point[axis], point[axis] - box.high[axis], 0.0});
    sum += outside * outside;
  }
  return sum;
}

double squared_distance(const Point& point, const Corners& triangle) {
  const Point normal = area_normal(triangle);
  double to_edges = INFINITY;
  bool is_over_face = true;
  for (int k = 0; k < 3; ++k) {
    const Point edge = triangle[(k + 1) % 3] - triangle[k], offset = point - triangle[k];
    const Point from_edge =
        offset - std::clamp(dot(offset, edge) / (dot(edge, edge) + DBL_MIN), 0.0, 1.0) * edge;
    to_edges = std::min(to_edges, dot(from_edge, from_edge));
    is_over_face &= dot(cross(edge, offset), normal) > 0;
  }
  return is_over_face ? std::pow(dot(point - triangle[0], unit(normal)), 2) : to_edges;
}

/// A tree of boxes, each of which holds half of its parent's triangles.
class BoxTree {
 public:
  explicit BoxTree(const clkit::Mesh& mesh) : mesh_(mesh) {
    for (uint32_t triangle = 0; triangle < mesh.triangle_count(); ++triangle)
      items_.push_back({mesh.vertices[mesh.indices[3 * triangle]], triangle});
    build(root());
  }

  double squared_distance_to(const Point& point) { return nearest(point, root(), INFINITY); }
  size_t triangles_tried() const { return triangles_tried_; }

 private:
  static constexpr size_t leaf_size = 8;

  struct Item {
    clkit::float3 anchor;
    uint32_t triangle;
  };

  struct Node {
    size_t number, begin, end;

    bool is_leaf() const { return end - begin <= leaf_size; }
    Node left() const { return {2 * number, begin, (begin + end) / 2}; }
    Node right() const { return {2 * number + 1, (begin + end) / 2, end}; }
  };

  Node root() const { return {1, 0, items_.size()}; }

  Box build(const Node& node) {
    const auto begin = items_.begin() + node.begin, end = items_.begin() + node.end;
    Box box;
    if (node.is_leaf()) {
      for (auto item = begin; item != end; ++item) {
        for (const Point& corner : corners_of(mesh_, item->triangle)) box.include(corner);
      }
    } else {
      for (auto item = begin; item != end; ++item) box.include(point_of(item->anchor));
      const Point size = box.size();
      float clkit::float3::*axis = size.x > std::max(size.y, size.z) ? &clkit::float3::x
                                   : size.y > size.z                 ? &clkit::float3::y
                                                                     : &clkit::float3::z;
      std::nth_element(begin, items_.begin() + node.left().end, end,
                       [&](const Item& a, const Item& b) { return a.anchor.*axis < b.anchor.*axis; });
      for (const Box& half : {build(node.left()), build(node.right())}) {
        box.include(half.low);
        box.include(half.high);
      }
    }
    boxes_.resize(std::max(boxes_.size(), node.number + 1));
    return boxes_[node.number] = box;
  }

  double nearest(const Point& point, const Node& node, double best) {
    if (node.is_leaf()) {
      triangles_tried_ += node.end - node.begin;
      for (size_t i = node.begin; i < node.end; ++i)
        best = std::min(best, squared_distance(point, corners_of(mesh_, items_[i].triangle)));
      return best;
    }
    const double to_left = squared_distance(point, boxes_[node.left().number]);
    const double to_right = squared_distance(point, boxes_[node.right().number]);
    for (const bool left : {to_left < to_right, to_left >= to_right}) {
      if ((left ? to_left : to_right) < best) best = nearest(point, left ? node.left() : node.right(), best);
    }
    return best;
  }

  const clkit::Mesh& mesh_;
  std::vector<Item> items_;
  std::vector<Box> boxes_;
  size_t triangles_tried_ = 0;
};

std::vector<Point> points_on(const clkit::Mesh& mesh, size_t count) {
  const auto area = [&](size_t triangle) { return length(area_normal(corners_of(mesh, triangle))); };
  double total = 0, so_far = 0;
  for (size_t triangle = 0; triangle < mesh.triangle_count(); ++triangle) total += area(triangle);

  clkit::Random random(1);
  std::vector<Point> points;
  for (size_t triangle = 0; triangle < mesh.triangle_count(); ++triangle) {
    const Corners corners = corners_of(mesh, triangle);
    for (so_far += area(triangle); (points.size() + 0.5) * total < so_far * count;) {
      const double out = std::sqrt(random.real()), across = random.real();
      points.push_back((1 - out) * corners[0] + out * (1 - across) * corners[1] + out * across * corners[2]);
    }
  }
  return points;
}

/// The boxes of long or crossing triangles overlap, and a point then tries thousands of them in place of
/// tens.
size_t affordable_samples(const clkit::Mesh& from, BoxTree& tree, size_t wanted) {
  constexpr size_t fewest = 100;
  constexpr double tries_for_a_point = 100;
  for (const Point& point : points_on(from, fewest)) tree.squared_distance_to(point);
  const double excess = tree.triangles_tried() / (fewest * tries_for_a_point);
  return std::max<size_t>(fewest, wanted / std::max(excess, 1.0));
}

}  // namespace

Distance distance_between(const clkit::Mesh& original, const clkit::Mesh& other, size_t samples) {
  double mean = 0, largest = 0;
  for (const auto& [from, to] : {std::pair(&original, &other), std::pair(&other, &original)}) {
    BoxTree tree(*to);
    const std::vector<Point> points = points_on(*from, affordable_samples(*from, tree, samples));
    for (const Point& point : points) {
      const double squared = tree.squared_distance_to(point);
      mean += squared / (2 * points.size());
      largest = std::max(largest, squared);
    }
  }
  if (largest == 0) return {};
  const double diagonal = length(bounds_of(original).size());
  return {std::sqrt(mean) / diagonal, std::sqrt(largest) / diagonal};
}

std::string describe(const Distance& distance) {
  return clkit::format("%.3g%% RMS, %.3g%% at most", 100 * distance.rms, 100 * distance.largest);
}
