#include <clkit/algo/spmv/shares.hpp>

#include <clkit/base/shape.hpp>

#include <algorithm>

namespace clkit::detail {
namespace {

// One work-item adds up a long row's pieces, so there must not be too many.
constexpr size_t most_pieces = 1024;

void cut_long_row(CsrShares& dealt, uint32_t row, uint32_t start, uint32_t end, size_t usual_piece) {
  const uint64_t length = end - start, pieces = std::min(divide_up(length, usual_piece), most_pieces);
  dealt.long_rows.push_back({row, static_cast<uint32_t>(dealt.shares.size()), static_cast<uint32_t>(pieces)});
  for (uint64_t piece = 0; piece < pieces; ++piece) {
    const uint32_t from = length * piece / pieces, to = length * (piece + 1) / pieces;
    dealt.shares.push_back({row, start + from, to - from, 0, 0});
  }
}

}  // namespace

CsrShares deal_shares(const std::vector<uint32_t>& row_starts, size_t most_entries, size_t most_rows) {
  CsrShares dealt;
  std::vector<CsrShare> whole;
  for (uint32_t row = 0; row < row_starts.size() - 1; ++row) {
    const uint32_t start = row_starts[row], length = row_starts[row + 1] - start;
    if (length > most_entries) {
      cut_long_row(dealt, row, start, start + length, 4 * most_entries);
      continue;
    }
    const bool joins_last = !whole.empty() && whole.back().first_row + whole.back().rows == row &&
                            whole.back().rows < most_rows && whole.back().entries + length <= most_entries;
    if (!joins_last) whole.push_back({row, start, 0, 0, 0});
    CsrShare& share = whole.back();
    share.rows += 1;
    share.entries += length;
    share.longest_row = std::max<uint16_t>(share.longest_row, length);
  }
  dealt.pieces = dealt.shares.size();
  dealt.shares.insert(dealt.shares.end(), whole.begin(), whole.end());
  return dealt;
}

}  // namespace clkit::detail
