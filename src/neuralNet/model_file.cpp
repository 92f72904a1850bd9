#include "model_file.hpp"

#include <clkit/base/error.hpp>
#include <clkit/base/text.hpp>

#include <cstring>

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the file's numbers are little-endian");

namespace {

constexpr char signature[] = "clkitMLP";
constexpr uint32_t format_version = 1;

template <class T>
void append(std::string& bytes, const std::vector<T>& values) {
  bytes.append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
}

class Reader {
 public:
  Reader(const std::string& bytes, const std::string& path) : bytes_(bytes), path_(path) {}

  template <class T>
  std::vector<T> take(size_t count) {
    if (count > (bytes_.size() - position_) / sizeof(T)) fail("it is cut short");
    std::vector<T> values(count);
    std::memcpy(values.data(), &bytes_[position_], count * sizeof(T));
    position_ += count * sizeof(T);
    return values;
  }

  size_t position() const { return position_; }
  [[noreturn]] void fail(const std::string& cause) const { throw clkit::InputError(path_ + ": " + cause); }

 private:
  const std::string &bytes_, &path_;
  size_t position_ = 0;
};

}  // namespace

std::string encode(const Model& model) {
  std::string bytes = signature;
  append<uint32_t>(bytes, {format_version, static_cast<uint32_t>(model.widths.size())});
  append(bytes, std::vector<uint32_t>(model.widths.begin(), model.widths.end()));
  append(bytes, model.labels);
  for (const std::vector<float>* values : {&model.means, &model.scales, &model.weights})
    append(bytes, *values);
  append<uint64_t>(bytes, {clkit::hash_text(bytes)});
  return bytes;
}

Model decode(const std::string& bytes, const std::string& path) {
  Reader reader(bytes, path);
  if (!clkit::starts_with(bytes, signature)) reader.fail("this is not a network that --save has written");
  reader.take<char>(std::strlen(signature));
  const std::vector<uint32_t> header = reader.take<uint32_t>(2);
  if (header[0] != format_version)
    reader.fail(clkit::concat("it has format version ", header[0], ", and this program reads version ",
                              format_version));
  if (header[1] < 2) reader.fail("it is damaged: it has no layers");

  Model model;
  const std::vector<uint32_t> widths = reader.take<uint32_t>(header[1]);
  model.widths.assign(widths.begin(), widths.end());
  if (!model.is_within_limits()) reader.fail("it is damaged: its layers have impossible sizes");
  model.labels = reader.take<int64_t>(widths.back());
  model.means = reader.take<float>(widths.front());
  model.scales = reader.take<float>(widths.front());
  model.weights = reader.take<float>(model.weight_count());

  const uint64_t checksum = clkit::hash_text(bytes.substr(0, reader.position()));
  if (reader.take<uint64_t>(1)[0] != checksum) reader.fail("it is damaged: its checksum is wrong");
  return model;
}
