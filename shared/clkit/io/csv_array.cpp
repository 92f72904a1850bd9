#include <clkit/io/csv_array.hpp>

#include <clkit/base/error.hpp>
#include <clkit/base/scalars.hpp>
#include <clkit/base/text.hpp>
#include <clkit/io/csv_layout.hpp>

#include <algorithm>

namespace clkit::detail {
namespace {

constexpr uint64_t largest_table = 256 << 20;

/// Gathers numbers, and keeps them in the first of int64, uint64, float64 and complex128 that holds all.
class Values {
 public:
  void add(const CsvRow& row, size_t column, CsvNumbers& numbers, const std::string& what) {
    const std::string& cell = row[column];
    if (const std::optional<int64_t> whole = as_integer<int64_t>(cell)) {
      add_integer(*whole);
      has_negative_ |= *whole < 0;
    } else if (const std::optional<uint64_t> large = as_integer<uint64_t>(cell)) {
      add_integer(*large);
      has_large_ = true;
    } else {
      has_real_ = true;
      const std::optional<Special> special = read_special(cell);
      reals_.push_back(special ? special->real : numbers.read(row, column, what));
      if (!special || !special->imaginary) return;
      imaginaries_.resize(reals_.size());
      imaginaries_.back() = *special->imaginary;
    }
  }

  /// With `as_pairs`, each two numbers are the parts of a complex one.
  StoredArray store(const std::string& name, const Shape& shape, bool as_pairs) {
    std::string descr = as_pairs || !imaginaries_.empty() ? "<c16" : "<f8";
    if (!imaginaries_.empty()) {
      imaginaries_.resize(reals_.size());
      std::vector<double> pairs;
      for (size_t i = 0; i < reals_.size(); ++i) pairs.insert(pairs.end(), {reals_[i], imaginaries_[i]});
      reals_ = std::move(pairs);
    } else if (!as_pairs && !has_real_ && !(has_large_ && has_negative_)) {
      descr = has_large_ ? "<u8" : "<i8";
      const auto put = [&](size_t i, auto bits) { std::memcpy(&reals_[i], &bits, sizeof bits); };
      for (size_t i = 0; i < reals_.size(); ++i)
        put(i, static_cast<int64_t>(std::fabs(reals_[i]) < exact_limit ? reals_[i] : 0));
      for (const auto& [i, bits] : long_integers_) put(i, bits);
    }
    const auto owner = std::make_shared<std::vector<double>>(std::move(reals_));
    const uint64_t bytes = owner->size() * sizeof(double);
    return {{name, "", 0, bytes, ByteSource::Packing::none, bytes, {}, {owner, owner->data()}},
            {descr, false, shape}};
  }

 private:
  static constexpr double exact_limit = 0x1p53;

  template <class Integer>
  void add_integer(Integer value) {
    reals_.push_back(value);
    if (std::fabs(reals_.back()) >= exact_limit) long_integers_.emplace_back(reals_.size() - 1, value);
  }

  std::vector<double> reals_, imaginaries_;
  std::vector<std::pair<size_t, uint64_t>> long_integers_;  // those that reals_ rounds, and where
  bool has_real_ = false, has_negative_ = false, has_large_ = false;
};

void require_width(const CsvReader& rows, const CsvRow& row, const CsvLayout& layout) {
  if (row.cells.size() > layout.width) {
    rows.fail(row,
              concat("it has ", row.cells.size(), " cells, but line ", layout.first_line, " has ",
                     layout.width, "; if the table starts here, give ", rows.path(), ":from=", row.line));
  }
  for (size_t column = 0; column < layout.margin; ++column) {
    if (!row[column].empty())
      throw InputError(concat(rows.path(), ":", layout.first_line, ": column ", column + 1, " is missing"));
  }
}

/// `blocks` has the height of each stretch of rows between blank ones.
Shape shape_of(const std::string& path, const std::vector<size_t>& blocks, size_t columns, size_t axes) {
  size_t rows = 0;
  for (const size_t height : blocks) {
    rows += height;
    if (axes == 3 && height != blocks[0])
      throw InputError(concat(path, ": blank lines part its planes, but one has ", blocks[0],
                              " rows and another ", height));
  }
  if (axes == 3) return {blocks.size(), blocks[0], columns};
  return axes < 2 && (rows == 1 || columns == 1) ? Shape{rows * columns} : Shape{rows, columns};
}

/// With the digits that give the same value back.
template <class Number>
std::string as_cell(Number number) {
  if constexpr (std::is_integral_v<Number>) {
    return to_text(+number);
  } else {
    std::string text = format("%.*g", sizeof number == sizeof(double) ? 17 : 9, static_cast<double>(number));
    std::replace(text.begin(), text.end(), ',', '.');  // the locale's mark
    return text;
  }
}

}  // namespace

StoredArray read_csv_array(const std::string& path, const std::string& choices, size_t axes) {
  CsvReader rows(path, largest_table, "a .npy, .npz or CSV file");
  const CsvLayout layout(rows, choices);
  CsvNumbers numbers(rows, layout.columns, layout.decimal,
                     concat(path, ":", choices, choices.empty() ? "" : ",", "decimal="));
  std::vector<std::string> names(layout.width);
  for (const size_t column : layout.columns) names[column] = "column " + layout.name_of(column);

  Values values;
  std::vector<size_t> blocks;
  size_t last_line = 0;
  bool starts_block = true;
  for (CsvRow row; rows.next(row); starts_block = is_comment(row)) {
    if (is_comment(row)) continue;
    require_width(rows, row, layout);
    for (const size_t column : layout.columns) values.add(row, column, numbers, names[column]);
    if (starts_block || row.follows_blank) blocks.push_back(0);
    ++blocks.back();
    last_line = row.line;
  }
  if (blocks.empty())
    throw InputError(concat(path, ": it has no numbers from line ", layout.first_line, " on"));

  const bool as_pairs = layout.holds_complex_parts();
  const Shape shape = shape_of(path, blocks, as_pairs ? 1 : layout.columns.size(), axes);
  notice(concat(path, ": ", describe(shape), " numbers, from lines ", layout.first_line, " to ", last_line,
                ", ", layout.describe_columns()));
  return values.store(path, shape, as_pairs);
}

void write_csv_array(const std::string& path, char separator, const Shape& shape, ElementType type,
                     const void* values) {
  const size_t count = element_count(shape), axes = shape.size();
  const size_t row_length = axes > 1 ? shape.back() : 1,
               plane_size = axes > 2 ? row_length * shape[axes - 2] : count;
  OutputFile file(path);
  with_scalar_type(type.scalar, [&](auto zero) {
    const auto* numbers = static_cast<const decltype(zero)*>(values);
    for (size_t done = 1; done <= count; ++done, numbers += type.width) {
      std::string cell = as_cell(numbers[0]);
      if (type.width == 2) {
        const std::string imaginary = as_cell(numbers[1]);
        cell += concat(imaginary[0] == '-' ? "" : "+", imaginary, "j");
      }
      file.write(
          concat(cell, done % row_length ? separator : '\n', done % plane_size || done == count ? "" : "\n"));
    }
  });
  file.commit();
}

}  // namespace clkit::detail
