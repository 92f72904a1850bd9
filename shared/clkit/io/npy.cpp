#include <clkit/io/npy.hpp>

#include <clkit/base/error.hpp>
#include <clkit/base/scalars.hpp>
#include <clkit/base/text.hpp>
#include <clkit/io/csv_array.hpp>
#include <clkit/io/npz.hpp>

#include <algorithm>

namespace clkit {
namespace {

using detail::ByteSource;
using detail::ByteStream;
using detail::Conversion;

struct Dtype {
  const char* code;  // a descr, less its byte order
  const char* name;
  ElementType type;
  size_t stored_size;
};

constexpr size_t extended = sizeof(long double);

constexpr Dtype dtypes[] = {
    {"i1", "int8", element_type<int8_t>, 1},
    {"u1", "uint8", element_type<uint8_t>, 1},
    {"i2", "int16", element_type<int16_t>, 2},
    {"u2", "uint16", element_type<uint16_t>, 2},
    {"i4", "int32", element_type<int32_t>, 4},
    {"u4", "uint32", element_type<uint32_t>, 4},
    {"i8", "int64", element_type<int64_t>, 8},
    {"u8", "uint64", element_type<uint64_t>, 8},
    {"f2", "float16", element_type<half>, 2},
    {"f4", "float32", element_type<float>, 4},
    {"f8", "float64", element_type<double>, 8},
    {"c8", "complex64", element_type<float2>, 8},
    {"c16", "complex128", element_type<double2>, 16},
    {"b1", "bool", element_type<uint8_t>, 1},
    // NumPy stores the host's own long double.
    {extended == 16 ? "f16" : "f12", "longdouble", element_type<double>, extended},
    {extended == 16 ? "c32" : "c24", "clongdouble", element_type<double2>, 2 * extended},
};

const Dtype& dtype_of(ElementType type) {
  for (const Dtype& dtype : dtypes) {
    if (dtype.type == type) return dtype;
  }
  throw Error("a .npy file cannot hold elements of " + type.name());
}

const Dtype& dtype_named(const ByteSource& file, const std::string& descr) {
  const std::string code = descr.substr(std::min(descr.find_first_not_of("<>|="), descr.size()));
  for (const Dtype& dtype : dtypes) {
    if (code == dtype.code) return dtype;
  }
  const char* contents = starts_with(code, "O")                             ? "Python objects"
                         : starts_with(code, "U") || starts_with(code, "S") ? "text"
                         : starts_with(code, "M") || starts_with(code, "m") ? "dates or times"
                                                                            : "an unknown type";
  file.fail(concat("it holds ", contents, " (dtype '", descr.substr(0, 16), "'), not numbers"));
}

/// Gives the C-order position of each element of a file, in the file's order.
class Positions {
 public:
  Positions(const Shape& shape, bool fortran_order)
      : shape_(fortran_order ? shape : Shape{element_count(shape)}),
        strides_(dense_strides(shape_)),
        index_(shape_.size()) {}

  size_t next() {
    const size_t current = position_;
    for (size_t axis = 0; axis < shape_.size(); ++axis) {
      position_ += strides_[axis];
      if (++index_[axis] < shape_[axis]) break;
      position_ -= strides_[axis] * shape_[axis];
      index_[axis] = 0;
    }
    return current;
  }

 private:
  Shape shape_;
  std::vector<size_t> strides_, index_;
  size_t position_ = 0;
};

/// Converts a file's elements piece by piece, so that they are never all in memory twice.
struct Converter {
  ByteStream& file;
  size_t count;
  Positions positions;
  bool swapped;
  size_t stored_width, wanted_width;
  std::string wanted_name;

  /// Returns how many numbers were rounded.
  template <class From, class To>
  size_t convert(To* values) {
    constexpr size_t piece = 1 << 16;
    std::vector<char> bytes(piece * stored_width * sizeof(From));
    size_t rounded = 0;
    for (size_t first = 0; first < count; first += piece) {
      const size_t length = std::min(piece, count - first);
      file.read(bytes.data(), length * stored_width * sizeof(From));
      for (char *number = bytes.data(), *end = number + length * stored_width * sizeof(From); number < end;) {
        const size_t position = positions.next();
        for (size_t part = 0; part < stored_width; ++part, number += sizeof(From)) {
          if (swapped) std::reverse(number, number + sizeof(From));
          const auto from = detail::load<From>(number);
          if (part >= wanted_width) {
            if (from != 0) refuse(position, "has an imaginary part");
            continue;
          }
          const Conversion outcome = detail::convert_scalar(from, values[position * wanted_width + part]);
          if (outcome == Conversion::out_of_range) refuse(position, concat("is ", +from));
          rounded += outcome == Conversion::rounded;
        }
      }
    }
    return rounded;
  }

  [[noreturn]] void refuse(size_t position, const std::string& fault) const {
    file.fail(concat("element ", position, " ", fault, ", which ", wanted_name, " cannot hold"));
  }
};

detail::StoredArray find_array(const std::string& name, size_t table_axes) {
  const auto [path, part] = FilePart(name);
  ByteSource source = ByteSource::file(path);
  const std::string start = ByteStream(source).read_up_to(detail::npy_magic.size());
  if (start.empty()) source.fail("the file is empty");

  const bool is_idx = detail::starts_as_idx(start);
  if (source.size && (starts_with(start, "PK\3\4") || starts_with(start, "PK\5\6"))) {
    source = detail::find_in_npz(path, part);
  } else if (!is_idx && start != detail::npy_magic.substr(0, start.size())) {
    return detail::read_csv_array(path, part, table_axes);
  } else if (!part.empty()) {
    source.fail(concat("it holds one array, so \":", part, "\" can choose nothing"));
  }
  ByteStream stream(source);
  return {source, is_idx ? read_idx_header(stream) : read_npy_header(stream)};
}

/// Only another array may follow the data: numpy.save appends them to a file that is open.
void require_end(ByteStream& stream) {
  const std::string rest = stream.read_up_to(detail::npy_magic.size());
  if (rest == detail::npy_magic) {
    notice(stream.source().name + ": it holds several arrays, of which the first is read");
  } else if (!rest.empty()) {
    stream.fail(
        concat("the file is too long: its array ends after ", stream.position() - rest.size(), " bytes"));
  }
}

}  // namespace

NpyFile::NpyFile(const std::string& path, size_t table_axes)
    : path_(path), stored_(std::make_shared<detail::StoredArray>(find_array(path, table_axes))) {
  const auto& [source, header] = *stored_;
  const Dtype& dtype = dtype_named(source, header.descr);
  shape_ = header.shape;
  type_ = dtype.type;
  stored_size_ = dtype.stored_size;

  // In floating point, which cannot overflow, and is exact for any file that a disk can hold.
  double claimed = stored_size_;
  for (size_t length : shape_) claimed = length == 0 ? 0 : claimed * length;
  if (const double present = source.size.value_or(0) - header.data_offset; source.size && claimed > present) {
    source.fail(concat("the file is cut short: ", describe(shape_), " of ", dtype.name, " takes ",
                       format("%.16g bytes, but %.16g follow the header", claimed, present)));
  }
  source.require_plausible(claimed);
  if (source.packing != ByteSource::Packing::none || source.checksum) return;
  ByteStream stream(source);
  stream.skip(header.data_offset + static_cast<uint64_t>(claimed));
  require_end(stream);
}

std::string NpyFile::dtype() const { return dtype_of(type_).name; }

void NpyFile::read_into(void* values, ElementType wanted) const {
  const detail::NpyHeader& header = stored_->header;
  ByteStream file(stored_->source);
  file.skip(header.data_offset);
  const bool is_extended = stored_size_ != type_.size, swapped = starts_with(header.descr, ">");
  if (wanted == type_ && !is_extended && !swapped && !header.fortran_order) {
    file.read(values, size() * stored_size_);
    return require_end(file);
  }

  Converter converter{file,
                      size(),
                      Positions(shape_, header.fortran_order),
                      swapped,
                      type_.width,
                      wanted.width,
                      dtype_of(wanted).name};
  const size_t rounded = detail::with_scalar_type(wanted.scalar, [&](auto to) {
    auto* typed = static_cast<decltype(to)*>(values);
    if (is_extended) return converter.convert<long double>(typed);
    return detail::with_scalar_type(type_.scalar,
                                    [&](auto from) { return converter.convert<decltype(from)>(typed); });
  });
  require_end(file);
  if (rounded > 0) {
    notice(concat(path_, ": converted from ", is_extended ? "long double" : dtype(), " to ",
                  converter.wanted_name, "; ", rounded, " of ", size() * type_.width,
                  " values lost precision"));
  }
}

void detail::save_npy(const std::string& path, const Shape& shape, ElementType type, const void* values,
                      size_t count) {
  if (count != element_count(shape)) {
    throw Error(
        concat("cannot write ", path, ": ", count, " values do not make an array of ", describe(shape)));
  }
  const std::string name = lowercase(path);
  const std::string header = npy_header_bytes(concat(type.size == 1 ? "|" : "<", dtype_of(type).code), shape);
  if (ends_with(name, ".csv")) return write_csv_array(path, ',', shape, type, values);
  if (ends_with(name, ".tsv")) return write_csv_array(path, '\t', shape, type, values);
  const auto [before, after] = ends_with(name, ".npz") ? npz_around(header, values, count * type.size)
                                                       : std::pair(header, std::string());
  OutputFile file(path);
  file.write(before);
  file.write(values, count * type.size);
  file.write(after);
  file.commit();
}

}  // namespace clkit
