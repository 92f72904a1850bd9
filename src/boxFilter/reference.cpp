#include "reference.hpp"

clkit::Picture box_filter_on_host(const clkit::Picture& picture, int radius) {
  const size_t side = 2 * radius + 1, area = side * side;
  const size_t columns = picture.width + side;

  // An entry is the sum of all that lies above and to the left of it, in the picture with its border.
  // Sums wrap around, which their differences undo. Only the last side + 1 rows are kept.
  std::vector<uint32_t> table((side + 1) * columns);
  const auto table_row = [&](size_t row) { return &table[row % (side + 1) * columns]; };

  clkit::Picture means(picture.width, picture.height, picture.channels);
  for (size_t channel = 0; channel < picture.channels; ++channel) {
    table.assign(table.size(), 0);
    for (size_t row = 1; row < picture.height + side; ++row) {
      const uint32_t* above = table_row(row - 1);
      uint32_t* bottom = table_row(row);
      uint32_t row_sum = 0;
      for (size_t column = 1; column < columns; ++column) {
        row_sum += picture.at(column - 1 - radius, row - 1 - radius, channel);
        bottom[column] = above[column] + row_sum;
      }
      if (row < side) continue;

      const uint32_t* top = table_row(row - side);
      for (size_t x = 0; x < picture.width; ++x) {
        const uint32_t sum = bottom[x + side] - bottom[x] - top[x + side] + top[x];
        means.values[((row - side) * picture.width + x) * picture.channels + channel] =
            (sum + area / 2) / area;
      }
    }
  }
  return means;
}
