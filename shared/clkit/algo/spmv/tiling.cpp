#include <clkit/algo/spmv/tiling.hpp>

#include <clkit/base/shape.hpp>

#include <algorithm>

namespace clkit::detail {
namespace {

// One work-item adds up a long row's segments, so there must not be too many.
constexpr size_t most_segments = 1024, many_tiles = 8192;

void cut_long_row(CsrTiling& tiling, uint32_t row, uint32_t start, uint32_t end, size_t usual_segment) {
  const uint64_t length = end - start, segments = std::min(divide_up(length, usual_segment), most_segments);
  tiling.long_rows.push_back(
      {row, static_cast<uint32_t>(tiling.tiles.size()), static_cast<uint32_t>(segments)});
  for (uint64_t segment = 0; segment < segments; ++segment) {
    const uint32_t from = length * segment / segments, to = length * (segment + 1) / segments;
    tiling.tiles.push_back({row, start + from, to - from, 0, 0});
  }
}

}  // namespace

uint32_t longest_row(const std::vector<uint32_t>& row_starts) {
  uint32_t longest = 0;
  for (size_t row = 1; row < row_starts.size(); ++row)
    longest = std::max(longest, row_starts[row] - row_starts[row - 1]);
  return longest;
}

CsrTiling cut_into_tiles(const std::vector<uint32_t>& row_starts, size_t most_entries, size_t most_rows,
                         bool may_cut_rows) {
  // Segments must be joined afterwards. With few tiles, the longest one sets the time.
  const bool cuts = may_cut_rows && longest_row(row_starts) > 6 * most_entries;
  const size_t usual_segment = (row_starts.back() / most_entries < many_tiles ? 1 : 4) * most_entries;

  CsrTiling tiling;
  std::vector<CsrTile> uncut, whole;
  for (uint32_t row = 0; row < row_starts.size() - 1; ++row) {
    const uint32_t start = row_starts[row], length = row_starts[row + 1] - start;
    if (length > most_entries) {
      if (cuts) cut_long_row(tiling, row, start, start + length, usual_segment);
      if (!cuts) uncut.push_back({row, start, length, 0, 0});
      continue;
    }
    const bool joins_last = !whole.empty() && whole.back().first_row + whole.back().rows == row &&
                            whole.back().rows < most_rows && whole.back().entries + length <= most_entries;
    if (!joins_last) whole.push_back({row, start, 0, 0, 0});
    CsrTile& tile = whole.back();
    tile.rows += 1;
    tile.entries += length;
    tile.longest_row = std::max<uint16_t>(tile.longest_row, length);
  }
  tiling.segments = tiling.tiles.size();
  tiling.tiles.insert(tiling.tiles.end(), uncut.begin(), uncut.end());
  tiling.tiles.insert(tiling.tiles.end(), whole.begin(), whole.end());
  return tiling;
}

}  // namespace clkit::detail
