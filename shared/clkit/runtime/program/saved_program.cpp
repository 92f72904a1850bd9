#include <clkit/runtime/program/saved_program.hpp>

#include <clkit/base/files.hpp>
#include <clkit/base/text.hpp>

#include <charconv>
#include <string_view>

namespace clkit::detail {
namespace {

constexpr char signature[] = "clkit program ", heading[] = "clkit program 2\n";
constexpr size_t checksum_size = 16;
constexpr uint64_t largest_file = 256 << 20;
constexpr size_t most_kernels = 1 << 16, most_parameters = 1 << 12;

template <class... Values>
std::string fields(const Values&... values) {
  return concat(concat(to_text(values).size(), ":", values)...);
}

class FieldReader {
 public:
  FieldReader(const InputFile& file, std::string_view bytes) : file_(file), rest_(bytes) {}

  std::string text() {
    const size_t colon = rest_.find(':');
    require(colon != std::string_view::npos);
    const size_t length = parse(rest_.substr(0, colon), rest_.size() - colon - 1);
    std::string field(rest_.substr(colon + 1, length));
    rest_.remove_prefix(colon + 1 + length);
    return field;
  }
  size_t number(size_t most) { return parse(text(), most); }
  bool flag() { return number(1) == 1; }
  void end() const { require(rest_.empty()); }

 private:
  size_t parse(std::string_view digits, size_t most) const {
    size_t value = 0;
    const auto [end, failure] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    require(failure == std::errc() && end == digits.data() + digits.size() && value <= most);
    return value;
  }
  void require(bool condition) const {
    if (!condition) file_.fail("its fields are not those of a saved program");
  }

  const InputFile& file_;
  std::string_view rest_;
};

Parameter read_parameter(FieldReader& reader) {
  Parameter parameter;
  parameter.kind = static_cast<Parameter::Kind>(reader.number(static_cast<size_t>(Parameter::Kind::sampler)));
  parameter.name = reader.text();
  parameter.type_name = reader.text();
  parameter.type = ElementType::named(reader.text().substr(0, sizeof "ushort16"));
  const size_t size = reader.number(UINT32_MAX);
  if (!parameter.type.known()) parameter.type.size = size;
  parameter.is_const = reader.flag();
  return parameter;
}

std::string checked_contents(const InputFile& file) {
  if (file.size() > largest_file) file.fail("a saved program may have up to " + describe_bytes(largest_file));
  std::string bytes(file.size(), '\0');
  file.read(0, bytes.data(), bytes.size());
  if (!starts_with(bytes, signature)) file.fail("this is not a program that clkit saved");
  if (!starts_with(bytes, heading))
    file.fail("another version of clkit saved it. Compile it again from its source.");

  std::string contents = bytes.substr(0, bytes.size() - checksum_size);
  if (contents.size() < sizeof heading || seal(contents) != bytes)
    file.fail("its checksum is wrong: it is damaged or cut short. Compile it again from its source.");
  return contents;
}

}  // namespace

std::string identity_of(const Device& device) {
  const DeviceInfo& info = device.info();
  return concat(info.name, " (", info.platform, ", ", info.version, ", driver ", info.driver, ", ",
                info.address_bits, "-bit)");
}

std::string encode(const SavedProgram& program) {
  const ProgramNotes& notes = program.notes;
  std::string bytes = heading + fields(notes.name, notes.device, notes.options, notes.key, notes.log) +
                      fields(notes.facts.prints, notes.facts.asserts, notes.facts.in_library) +
                      fields(notes.signatures.size());
  for (const auto& [kernel, parameters] : notes.signatures) {
    bytes += fields(kernel, parameters.size());
    for (const Parameter& each : parameters) {
      bytes += fields(static_cast<int>(each.kind), each.name, each.type_name,
                      each.type.known() ? each.type.name() : "", each.type.size, each.is_const);
    }
  }
  bytes += fields(program.offsets.casts.size());
  for (const auto& [pointer, size] : program.offsets.casts)
    bytes += fields(pointer.first, pointer.second, size);
  return seal(bytes + fields(program.offsets.binary, program.binary));
}

std::string seal(const std::string& bytes) {
  return bytes + format("%016llx", static_cast<unsigned long long>(hash_text(bytes)));
}

SavedProgram read_saved_program(const std::string& path) {
  const InputFile file(path);
  const std::string contents = checked_contents(file);
  FieldReader reader(file, std::string_view(contents).substr(sizeof heading - 1));

  SavedProgram program;
  ProgramNotes& notes = program.notes;
  for (std::string* field : {&notes.name, &notes.device, &notes.options, &notes.key, &notes.log})
    *field = reader.text();
  notes.facts = {reader.flag(), reader.flag(), reader.flag()};
  for (size_t kernels = reader.number(most_kernels); kernels > 0; --kernels) {
    std::vector<Parameter>& parameters = notes.signatures[reader.text()];
    for (size_t count = reader.number(most_parameters); count > 0; --count)
      parameters.push_back(read_parameter(reader));
  }
  for (size_t casts = reader.number(most_kernels * most_parameters); casts > 0; --casts) {
    const std::pair pointer{reader.text(), reader.text()};
    program.offsets.casts[pointer] = reader.number(UINT32_MAX);
  }
  program.offsets.binary = reader.text();
  program.binary = reader.text();
  reader.end();
  return program;
}

}  // namespace clkit::detail
