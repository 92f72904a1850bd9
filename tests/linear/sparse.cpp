// spmv, and the files that its matrices come from.

#include "fenced.hpp"

#include <clkit/algo/spmv/spmv.hpp>
#include <clkit/algo/spmv/tiling.hpp>
#include <clkit/base/files.hpp>
#include <clkit/io/matrix_market.hpp>

#include <unistd.h>

#include <cmath>

namespace {

using clkit::SpmvOptions;
using test::queue;
using Indices = std::vector<uint32_t>;

Indices starts_of(const std::vector<size_t>& row_lengths) {
  Indices starts = {0};
  for (const size_t length : row_lengths) starts.push_back(starts.back() + length);
  return starts;
}

/// The first and last elements of x are not finite, and must spoil only the rows that use them.
template <class T>
testing::AssertionResult multiplies(const std::vector<size_t>& row_lengths, size_t columns,
                                    SpmvOptions options) {
  const size_t rows = row_lengths.size();
  clkit::Random random(rows);
  const Indices starts = starts_of(row_lengths);
  Indices indices = random.uniform<uint32_t>(starts.back(), 1, columns - 2);
  if (indices.size() > 100) indices[50] = 0, indices[99] = columns - 1;
  const std::vector<T> values = whole_numbers<T>(random, indices.size());
  std::vector<T> x = whole_numbers<T>(random, columns), y = whole_numbers<T>(random, rows), expected(rows);
  x.front() = NAN;
  x.back() = INFINITY;
  for (size_t row = 0; row < rows; ++row) {
    double sum = 0;
    for (size_t i = starts[row]; i < starts[row + 1]; ++i) sum += values[i] * x[indices[i]];
    expected[row] = options.alpha * sum + options.beta * y[row];
    if (options.beta == 0) y[row] = NAN;
  }

  const clkit::CsrMatrix a(queue(), rows, columns, Fenced(starts, 1).slice, Fenced(indices, 2).slice,
                           Fenced(values, 3).slice);
  const Fenced<T> result(y, 5);
  clkit::spmv(queue(), a, Fenced(x, 7).slice, result.slice, options);
  return same_numbers(result.download(), expected)
         << " for " << rows << " rows, " << values.size() << " entries";
}

template <class T>
void sweep(int count) {
  clkit::Random random(1);
  for (int i = 0; i < count; ++i) {
    std::vector<size_t> lengths(any_size(random, i % 2 == 0 ? 12 : 7), i % 41);
    for (size_t& length : lengths) length = i % 5 == 0 ? length : any_size(random, i % 2 == 0 ? 5 : 13);
    ASSERT_TRUE(
        multiplies<T>(lengths, 3 + any_size(random, 12), i % 3 == 0 ? SpmvOptions{-0.5, 2} : SpmvOptions{}));
  }
  std::vector<size_t> lengths(100000, 0);
  lengths[0] = 40000, lengths[7] = 5, lengths[8] = 300001, lengths.back() = 32769;
  EXPECT_TRUE(multiplies<T>(lengths, 1000, {2, 1}));
}

TEST(SpmvKernels, MultipliesRowsOfEveryLength) {
  sweep<float>(has_target(clkit::Target::mali) ? 10 : 150);  // Mali has the portable kernel
}

TEST(Spmv, MultipliesDoubles) {
  if (!test::device().info().has_fp64) GTEST_SKIP() << "the device has no double precision";
  sweep<double>(10);
}

TEST(Spmv, CutsALongRowIntoSegments) {
  const auto tiling = clkit::detail::cut_into_tiles(starts_of({1, 2, 4000, 0, 99, 2}), 100, 8);
  ASSERT_EQ(tiling.tiles.size(), 43);
  EXPECT_EQ(tiling.segments, 40);
  for (const clkit::detail::CsrTile& tile : tiling.tiles) EXPECT_LE(tile.entries, 100);
}

TEST(Spmv, NeedsNoSecondLaunchForRowsOfAFewTiles) {
  const auto tiling = clkit::detail::cut_into_tiles(starts_of({1, 2, 500, 0, 99, 2}), 100, 8);
  EXPECT_EQ(tiling.tiles.size(), 4);
  EXPECT_TRUE(tiling.long_rows.empty());
}

TEST(SpmvKernels, MultipliesABatchWhereItLies) {
  clkit::Random random(3);
  const size_t columns = 7;
  for (const auto& [length, vectors] : {std::pair<size_t, size_t>{70000, 3}, {2, 65537}}) {
    const Indices starts = starts_of({3, length}),
                  indices = random.uniform<uint32_t>(3 + length, 0, columns - 1);
    const std::vector<float> values = whole_numbers<float>(random, indices.size()),
                             x = whole_numbers<float>(random, vectors * (columns + 1));
    std::vector<float> y(vectors * 3, 1), expected = y;
    for (size_t vector = 0; vector < vectors; ++vector) {
      for (size_t i = 0; i < indices.size(); ++i)
        expected[vector * 3 + (i < 3 ? 1 : 2)] += values[i] * x[vector * (columns + 1) + indices[i]];
    }
    const clkit::CsrMatrix a(queue(), 2, columns, queue().upload(starts), queue().upload(indices),
                             queue().upload(values));
    const Fenced<float> result(y, 5);
    clkit::spmv(queue(), a, clkit::view(queue().upload(x), {vectors, columns + 1}).sliced(1, 0, columns),
                clkit::view(result.slice, {vectors, 3}).sliced(1, 1, 3), {1, 1});
    EXPECT_TRUE(same_numbers(result.download(), expected)) << vectors;
  }
}

TEST(Spmv, ExplainsWrongIndicesAndBuffers) {
  const clkit::Buffer<float> values(test::device(), 3), x(test::device(), 4);
  const auto matrix = [&](const Indices& starts, const Indices& indices) {
    return [=] {
      return clkit::CsrMatrix(queue(), 2, 4, queue().upload(starts), queue().upload(indices), values);
    };
  };
  EXPECT_TRUE(test::fails_with(matrix({0, 3}, {0, 1, 2}), {"row_starts has 2", "3"}));
  EXPECT_TRUE(test::fails_with(matrix({1, 2, 4}, {0, 1, 2}), {"begins with 1"}));
  EXPECT_TRUE(test::fails_with(matrix({0, 4, 3}, {0, 1, 2}), {"falls from 4 to 3 at index 2"}));
  EXPECT_TRUE(test::fails_with(matrix({0, 1, 2}, {0, 1, 2}), {"ends with 2", "3 values"}));
  EXPECT_TRUE(test::fails_with(matrix({0, 1, 3}, {0, 4, 9}), {"column_indices[1] is 4", "4 columns"}));

  const clkit::CsrMatrix<float> a = matrix({0, 1, 3}, {0, 1, 3})();
  EXPECT_TRUE(test::fails_with([&] { clkit::spmv(queue(), a, x, values); }, {"y has 3", "2"}));
  EXPECT_TRUE(test::fails_with([&] { clkit::spmv(queue(), a, x, x.slice(0, 2)); }, {"overlap"}));
  EXPECT_TRUE(
      test::fails_with([&] { clkit::spmv(queue(), a, x, values.slice(0, 2)); }, {"the matrix and y"}));
  EXPECT_TRUE(
      test::fails_with([&] { clkit::spmv(queue(), a, x.as<int32_t>(), x); }, {"x holds int", "float"}));
  const clkit::Buffer<float> y(test::device(), 4);
  EXPECT_TRUE(test::fails_with(
      [&] {
        clkit::spmv(queue(), a, clkit::view(x, {2, 2}), clkit::view(y, {2, 2}));
      },
      {"x has the shape 2x2", "needs 2x4"}));
}

using Dense = std::vector<std::vector<double>>;

Dense loaded(const std::string& text) {
  const std::string path = clkit::concat(testing::TempDir(), "clkit-", getpid(), ".mtx");
  clkit::write_file(path, text);
  const std::shared_ptr<const char> remover(path.c_str(), unlink);
  const clkit::SparseMatrix a = clkit::load_matrix_market(path);
  Dense dense(a.rows, std::vector<double>(a.columns));
  for (size_t row = 0; row < a.rows; ++row) {
    for (size_t i = a.row_starts[row]; i < a.row_starts[row + 1]; ++i) {
      EXPECT_TRUE(i == a.row_starts[row] || a.column_indices[i - 1] < a.column_indices[i]);
      dense[row][a.column_indices[i]] = a.values[i];
    }
  }
  return dense;
}

std::string file(const std::string& kind, const std::string& rest) {
  return "%%MatrixMarket matrix " + kind + "\n" + rest;
}

TEST(MatrixMarket, ReadsEveryRealKind) {
  const std::tuple<const char*, const char*, Dense> cases[] = {
      {"coordinate real general", "2 3 4\n2 3 -1.5e1\n1 2 .5\n1 1 1\n1 2 2\n", {{1, 2.5, 0}, {0, 0, -15}}},
      {"coordinate integer symmetric", "2 2 2\n1 1 4\n2 1 -3\n", {{4, -3}, {-3, 0}}},
      {"coordinate unsigned-integer general", "1 1 1\n1 1 200\n", {{200}}},
      {"coordinate real symmetric", "2 2 1\n1 2 7\n", {{0, 7}, {7, 0}}},
      {"coordinate pattern symmetric", "2 2 2\n2 1\n2 2\n", {{0, 1}, {1, 1}}},
      {"coordinate real skew-symmetric", "2 2 1\n2 1 5\n", {{0, -5}, {5, 0}}},
      {"coordinate real general", "1 2 0\n", {{0, 0}}},
      {"array real general", "2 2\n1\n2\n0\n4\n", {{1, 0}, {2, 4}}},
      {"array real symmetric", "2 2\n1\n2\n3\n", {{1, 2}, {2, 3}}},
      {"array integer skew-symmetric", "3 3\n1\n2\n3\n", {{0, -1, -2}, {1, 0, -3}, {2, 3, 0}}}};
  for (const auto& [kind, rest, expected] : cases) EXPECT_EQ(loaded(file(kind, rest)), expected) << kind;
}

TEST(MatrixMarket, ReadsFilesAsTheyAreSaved) {
  EXPECT_EQ(
      loaded(
          "\xEF\xBB\xBF\r\n%matrixmarket MATRIX  Coordinate\tREAL General v2\r\n% caf\xE9\r\n\r\n 2 2 2\r\n"
          "%\r\n+1\t01  1.5D+02 % a note\r\n\r\n2 2\xC2\xA0+2."),
      (Dense{{150, 0}, {0, 2}}));
}

TEST(MatrixMarket, NamesEachFault) {
  const auto general = [](const char* rest) { return file("coordinate real general", rest); };
  const std::pair<std::string, const char*> cases[] = {
      {"", "not a Matrix Market file"},
      {"2 2 1\n1 1 1\n", "not a Matrix Market file"},
      {file("coordinate real", ""), ".mtx:1: expected a header"},
      {file("coordinate complex general", ""), "complex"},
      {file("coordinate real symetric", ""), "\"symetric\""},
      {file("array pattern general", ""), "cannot be a pattern"},
      {general("% nothing\n"), "before the line with the matrix's sizes"},
      {general("2 -2 1\n"), ".mtx:2: the number of columns is \"-2\""},
      {general("2000000000 2 1\n1 1 1\n"), "would be empty"},
      {general("2 2 4000000000\n1 1 1\n"), "after 1 of its 4000000000 entries"},
      {general("2 2 1\n1 1 1\n\n2 2 1\n"), ".mtx:5: there are more entries"},
      {general("2 2 1\n0 1 1\n"), ".mtx:3: the row is \"0\""},
      {general("2 2 1\n1 3 1\n"), "the column is \"3\""},
      {general("2 2 1\n1 1\n"), "has 2 words"},
      {general("2 2 1\n1 1 1,5\n"), "\"1,5\""},
      {general("2 2 1\n1 1 0x1d\n"), "\"0x1d\""},
      {general("2 2 1\n1 1 nan\n"), "not a finite number"},
      {file("coordinate real symmetric", "2 3 0\n"), "cannot be symmetric"},
      {file("coordinate real symmetric", "2 2 2\n1 2 1\n2 1 1\n"), "both (2, 1) and (1, 2)"},
      {file("coordinate real skew-symmetric", "2 2 1\n1 1 1\n"), "diagonal"}};
  for (const auto& one : cases) {
    EXPECT_TRUE(test::fails_with<clkit::InputError>([&] { loaded(one.first); }, {".mtx", one.second}));
  }
}

}  // namespace
