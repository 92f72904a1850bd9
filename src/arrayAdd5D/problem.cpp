#include "problem.hpp"

namespace {

clkit::Shape generated_shape(const clkit::Sample& sample, const Settings& settings) {
  if (!settings.shape.empty()) return settings.shape;
  const size_t outer = sample.size({3, 4, 16});
  return sample.quick() ? clkit::Shape{outer, 2, 9, 3, 9} : clkit::Shape{outer, outer, 64, 64, 64};
}

template <class T>
clkit::HostArray<T> load_or_generate(clkit::Sample& sample, const std::string& path,
                                     const clkit::Shape& shape) {
  const clkit::Shape found = path.empty() ? shape : clkit::NpyFile(path).shape();
  if (found.size() > axes) {
    throw clkit::InputError(clkit::concat(path.empty() ? "--shape" : path, ": ", clkit::describe(found),
                                          " has ", found.size(), " axes, and this sample adds up to ", axes));
  }
  if (!path.empty()) return clkit::load_npy<T>(path);
  return {shape, sample.random().uniform<T>(clkit::element_count(shape))};
}

// The shape in which b is stored, so that its permuted view has the shape `seen`.
clkit::Shape stored_shape(const clkit::Shape& seen, const std::vector<size_t>& order) {
  if (order.empty()) return seen;
  clkit::Shape stored = clkit::Layout(seen).permuted(order).shape;  // which also checks the order
  for (size_t axis = 0; axis < order.size(); ++axis) stored[order[axis]] = seen[axis];
  return stored;
}

// As the device does: signed overflow would be undefined.
int32_t add(int32_t x, int32_t y) { return static_cast<uint32_t>(x) + static_cast<uint32_t>(y); }
float add(float x, float y) { return x + y; }

}  // namespace

bool adds_integers(const Settings& settings) {
  if (settings.a.empty() != settings.b.empty()) throw clkit::InputError("--a and --b go together");
  if (settings.a.empty()) return settings.type == "int32";
  if (!settings.shape.empty() || !settings.shape_b.empty()) {
    throw clkit::InputError("--shape and --shape-b are for random arrays; files have their own shapes");
  }
  return settings.type == "int32" ||
         (clkit::NpyFile(settings.a).type().is_integer() && clkit::NpyFile(settings.b).type().is_integer());
}

template <class T>
Problem<T>::Problem(clkit::Sample& sample, const Settings& settings)
    : a_layout(clkit::Shape{}), b_layout(clkit::Shape{}) {
  const clkit::Shape wanted = generated_shape(sample, settings);
  const clkit::Shape wanted_b = !settings.shape_b.empty() || !settings.b.empty()
                                    ? settings.shape_b
                                    : stored_shape(wanted, settings.permute_b);
  clkit::HostArray<T> first = load_or_generate<T>(sample, settings.a, wanted);
  clkit::HostArray<T> second = load_or_generate<T>(sample, settings.b, wanted_b);
  a = std::move(first.values);
  b = std::move(second.values);

  b_layout = clkit::Layout(second.shape);
  if (!settings.permute_b.empty()) b_layout = b_layout.permuted(settings.permute_b);
  shape = clkit::broadcast(first.shape, b_layout.shape);
  const clkit::Shape five = clkit::broadcast(shape, clkit::Shape(axes, 1));
  a_layout = clkit::Layout(first.shape).broadcast_to(five);
  b_layout = b_layout.broadcast_to(five);
}

template <class T>
std::vector<T> Problem<T>::sum_on_host() const {
  const clkit::Shape& lengths = a_layout.shape;
  std::vector<T> sum(clkit::element_count(lengths));
  for (size_t start = 0; start < sum.size(); start += lengths[4]) {
    size_t in_a = 0, in_b = 0;
    for (size_t axis = 4, rest = start / lengths[4]; axis-- > 0; rest /= lengths[axis]) {
      in_a += rest % lengths[axis] * a_layout.strides[axis];
      in_b += rest % lengths[axis] * b_layout.strides[axis];
    }
    for (size_t i = 0; i < lengths[4]; ++i) {
      sum[start + i] = add(a[in_a + i * a_layout.strides[4]], b[in_b + i * b_layout.strides[4]]);
    }
  }
  return sum;
}

template struct Problem<float>;
template struct Problem<int32_t>;
