// Deals a sparse matrix out to groups, by its entries rather than by its rows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace clkit::detail {

/// The work of one group, as in spmv_share.h: some whole rows, or with `rows` 0 a piece of a long one.
struct CsrShare {
  uint32_t first_row, first_entry, entries;
  uint16_t rows, longest_row;
};

/// A row that takes several shares.
struct CsrLongRow {
  uint32_t row, first_share, shares;
};

struct CsrShares {
  std::vector<CsrShare> shares;  // the pieces of long rows come first
  std::vector<CsrLongRow> long_rows;
  size_t pieces = 0;
};

/// Whole rows are taken together up to these limits, which are below 2^16.
CsrShares deal_shares(const std::vector<uint32_t>& row_starts, size_t most_entries, size_t most_rows);

}  // namespace clkit::detail
