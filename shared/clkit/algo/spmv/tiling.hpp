// Cuts a sparse matrix into tiles for groups, by its entries rather than by its rows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace clkit::detail {

/// The work of one group, as in tile.h: some whole rows, or with `rows` 0 a segment of a long one.
struct CsrTile {
  uint32_t first_row, first_entry, entries;
  uint16_t rows, longest_row;
};

struct CsrLongRow {
  uint32_t row, first_segment, segments;
};

struct CsrTiling {
  std::vector<CsrTile> tiles;  // the segments of `long_rows` come first, then long rows that are not cut
  std::vector<CsrLongRow> long_rows;
  size_t segments = 0;
};

uint32_t longest_row(const std::vector<uint32_t>& row_starts);

/// Whole rows are taken together up to these limits, which are below 2^16.
CsrTiling cut_into_tiles(const std::vector<uint32_t>& row_starts, size_t most_entries, size_t most_rows,
                         bool may_cut_rows = true);

}  // namespace clkit::detail
