#include "dataset.hpp"

#include <clkit/base/error.hpp>
#include <clkit/base/text.hpp>
#include <clkit/io/npy.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

using clkit::concat;
using clkit::InputError;

namespace {

constexpr double largest_label = 0x1p53;  // above this a double skips whole numbers

std::vector<int64_t> load_labels(const std::string& path, size_t rows) {
  const clkit::NpyFile file(path);
  const clkit::Shape& shape = file.shape();
  if (shape.empty() || shape.size() > 2 || shape[0] != rows || file.size() == 0)
    throw InputError(concat(path, ": its shape is ", clkit::describe(shape),
                            ", but the input needs a label for each of ", rows, " rows"));

  const std::vector<double> values = file.read<double>();
  const ptrdiff_t columns = values.size() / rows;
  std::vector<int64_t> labels(rows);
  for (size_t row = 0; row < rows; ++row) {
    const double *begin = &values[row * columns], *end = begin + columns;
    if (columns == 1) {
      if (*begin != std::floor(*begin) || std::fabs(*begin) >= largest_label)
        throw InputError(
            concat(path, ": row ", row, " has the label ", *begin, "; a class is a whole number below 2^53"));
      labels[row] = *begin;
    } else {
      labels[row] = std::find(begin, end, 1) - begin;
      if (labels[row] == columns || std::count(begin, end, 0) != columns - 1)
        throw InputError(concat(path, ": row ", row, " is not one-hot, with a single 1 among zeros"));
    }
  }
  return labels;
}

/// From a point to the nearest lit segment of a digit that spans x from 0 to 1 and y from 0 to 2.
double distance_to_digit(int digit, double x, double y) {
  struct Segment {
    double left, top, right, bottom;
    const char* digits;
  };
  static const Segment segments[] = {
      {0, 0, 1, 0, "02356789"}, {0, 1, 1, 1, "2345689"}, {0, 2, 1, 2, "0235689"},  {0, 0, 0, 1, "045689"},
      {1, 0, 1, 1, "01234789"}, {0, 1, 0, 2, "0268"},    {1, 1, 1, 2, "013456789"}};
  double nearest = INFINITY;
  for (const Segment& segment : segments) {
    if (!std::strchr(segment.digits, '0' + digit)) continue;
    const double dx = x - std::clamp(x, segment.left, segment.right),
                 dy = y - std::clamp(y, segment.top, segment.bottom);
    nearest = std::min(nearest, dx * dx + dy * dy);
  }
  return std::sqrt(nearest);
}

}  // namespace

Dataset load_dataset(const std::string& input, const std::string& labels) {
  const clkit::NpyFile file(input, /*table_axes*/ 2);
  if (file.shape().empty() || file.size() == 0 || file.size() > INT32_MAX) {
    throw InputError(concat(input, ": its shape is ", clkit::describe(file.shape()),
                            "; it needs a row for each example, and fewer than 2^31 values in all"));
  }
  Dataset data;
  data.rows = file.shape()[0];
  data.features = file.size() / data.rows;
  if (!labels.empty()) data.labels = load_labels(labels, data.rows);
  data.values = file.read<float>();

  const auto bad =
      std::find_if(data.values.begin(), data.values.end(), [](float value) { return !std::isfinite(value); });
  if (bad != data.values.end()) {
    const size_t index = bad - data.values.begin();
    throw InputError(concat(input, ": row ", index / data.features, ", feature ", index % data.features,
                            " is ", *bad, "; fill it in or drop the row"));
  }
  return data;
}

Dataset draw_digits(size_t count, size_t side, clkit::Random& random) {
  if (count > INT32_MAX / (side * side))
    throw InputError(concat("--size: the limit is ", INT32_MAX / (side * side)));
  Dataset data{count, side * side, {}, random.uniform<int64_t>(count, 0, 9)};
  for (const int64_t digit : data.labels) {
    const double step = random.real(2.8, 3.8) / side, lean = random.real(-0.35, 0.35);
    const double centre_x = side * random.real(0.35, 0.6), centre_y = side * random.real(0.4, 0.55);
    for (size_t row = 0; row < side; ++row) {
      for (size_t column = 0; column < side; ++column) {
        const double y = (row - centre_y) * step, x = (column - centre_x) * step + lean * y;
        const double ink = std::max(0.0, 1 - distance_to_digit(digit, x + 0.5, y + 1) / (1.3 * step));
        data.values.push_back(ink + random.real(-0.6, 0.6));
      }
    }
  }
  return data;
}

Split split_rows(size_t rows, double share, clkit::Random& random) {
  Rows order(rows);
  std::iota(order.begin(), order.end(), 0);
  for (size_t i = rows; i > 1; --i) std::swap(order[i - 1], order[random.below(i)]);
  const auto cut = order.begin() + std::clamp<size_t>(std::lround(share * rows), 1, rows - 1);
  return {{cut, order.end()}, {order.begin(), cut}};
}
