// The records are those of PKWARE's APPNOTE.TXT, section 4.3.

#include <clkit/io/npz.hpp>

#include <clkit/base/error.hpp>
#include <clkit/base/text.hpp>

#include <algorithm>
#include <cstring>

namespace clkit::detail {
namespace {

constexpr const char *local_magic = "PK\3\4", *entry_magic = "PK\1\2", *end_magic = "PK\5\6",
                     *end64_magic = "PK\6\6", *locator_magic = "PK\6\7";
constexpr size_t local_size = 30, entry_size = 46, end_size = 22, end64_size = 56, locator_size = 20;
constexpr size_t longest_comment = 0xFFFF, largest_directory = 16 << 20, most_names_shown = 20;
constexpr uint64_t stored = 0, deflated = 8, zip64_tag = 1;

/// A stretch of the archive. Its numbers are little-endian, as every supported host is.
class Record {
 public:
  Record(const InputFile& file, uint64_t offset, uint64_t size, const char* magic = "") : file_(file) {
    require(offset <= file.size() && size <= file.size() - offset);
    bytes.resize(size);
    file.read(offset, bytes.data(), size);
    require(starts_with(bytes, magic));
  }

  void require(bool holds) const {
    if (!holds) file_.fail("the archive is damaged or cut short");
  }

  std::string text(size_t at, size_t size) const {
    require(at <= bytes.size() && size <= bytes.size() - at);
    return bytes.substr(at, size);
  }

  uint64_t number(size_t at, size_t size) const {
    uint64_t value = 0;
    std::memcpy(&value, text(at, size).data(), size);
    return value;
  }

  std::string bytes;

 private:
  const InputFile& file_;
};

struct Member {
  std::string name;
  uint64_t flags, method, checksum, stored_size, size, offset;
};

Record read_directory(const InputFile& file) {
  const size_t tail_size = std::min<uint64_t>(file.size(), locator_size + end_size + longest_comment);
  const Record tail(file, file.size() - tail_size, tail_size);
  const size_t end = tail.bytes.rfind(end_magic, tail_size - end_size);
  tail.require(end != std::string::npos);
  uint64_t size = tail.number(end + 12, 4), offset = tail.number(end + 16, 4);
  if (end >= locator_size && tail.text(end - locator_size, 4) == locator_magic) {
    const Record end64(file, tail.number(end - locator_size + 8, 8), end64_size, end64_magic);
    size = end64.number(40, 8);
    offset = end64.number(48, 8);
  }
  if (size > largest_directory)
    file.fail(concat("its list of arrays is larger than the limit of ", describe_bytes(largest_directory)));
  return {file, offset, size};
}

/// The members that are .npy files, less that ending.
std::vector<Member> list_arrays(const InputFile& file) {
  const Record directory = read_directory(file);
  std::vector<Member> arrays;
  for (size_t at = 0; at < directory.bytes.size();) {
    const auto field = [&](size_t offset, size_t size) { return directory.number(at + offset, size); };
    directory.require(directory.text(at, 4) == entry_magic);
    Member member{directory.text(at + entry_size, field(28, 2)),
                  field(8, 2),
                  field(10, 2),
                  field(16, 4),
                  field(20, 4),
                  field(24, 4),
                  field(42, 4)};

    // Each number that does not fit in 32 bits follows in an extra field.
    const size_t extras = entry_size + member.name.size(), extras_end = extras + field(30, 2);
    for (size_t extra = extras; extra + 4 <= extras_end; extra += 4 + field(extra + 2, 2)) {
      if (field(extra, 2) != zip64_tag) continue;
      size_t taken = 0;
      for (uint64_t* number : {&member.size, &member.stored_size, &member.offset}) {
        if (*number == UINT32_MAX) *number = field(extra + 4 + 8 * taken++, 8);
      }
    }
    at += extras_end + field(32, 2);

    if (!ends_with(member.name, ".npy") || starts_with(member.name, "__MACOSX/")) continue;
    member.name.resize(member.name.size() - 4);
    arrays.push_back(member);
  }
  return arrays;
}

Member choose(const InputFile& file, const std::string& name) {
  const std::vector<Member> arrays = list_arrays(file);
  if (arrays.empty())
    file.fail(
        "this is a zip archive or a workbook (.xlsx, .ods), with no .npy file in it; unpack it, or save it "
        "as CSV");
  std::vector<std::string> names;
  for (const Member& array : arrays) {
    if (array.name == name || array.name + ".npy" == name || (name.empty() && arrays.size() == 1))
      return array;
    if (names.size() <= most_names_shown)
      names.push_back(names.size() < most_names_shown ? array.name : "...");
  }
  file.fail(
      concat(name.empty() ? "this .npz file holds several arrays" : concat("it has no array \"", name, "\""),
             "; name one of ", join(names), ", as in ", file.path(), ":", names[0]));
}

std::string little_endian(uint64_t value, size_t size) {
  return {reinterpret_cast<const char*>(&value), size};
}

}  // namespace

ByteSource find_in_npz(const std::string& path, const std::string& name) {
  const InputFile file(path);
  const Member member = choose(file, name);
  if (member.flags & 1) file.fail("the archive is encrypted");
  if (member.method != stored && member.method != deflated)
    file.fail(concat("it is compressed by zip's method ", member.method, "; only deflate is read"));

  const Record local(file, member.offset, local_size, local_magic);
  const uint64_t start = member.offset + local_size + local.number(26, 2) + local.number(28, 2);
  local.require(start <= file.size() && member.stored_size <= file.size() - start &&
                (member.method == deflated || member.size == member.stored_size));
  return {path + ":" + member.name,
          path,
          start,
          member.stored_size,
          member.method == stored ? ByteSource::Packing::none : ByteSource::Packing::deflate,
          member.size,
          static_cast<uint32_t>(member.checksum)};
}

std::pair<std::string, std::string> npz_around(const std::string& header, const void* values, size_t bytes) {
  const std::string name = "arr_0.npy", version = little_endian(20, 2);
  const uint64_t size = uint64_t{header.size()} + bytes, directory_offset = local_size + name.size() + size;
  if (directory_offset >= UINT32_MAX)
    throw InputError("an array of 4 GiB or more cannot be written as .npz; choose .npy");

  constexpr uint64_t first_day_of_1980 = 0x21 << 16;
  const std::string fields =
      concat(version, std::string(4, '\0'), little_endian(first_day_of_1980, 4),
             little_endian(crc32(crc32(0, header.data(), header.size()), values, bytes), 4),
             little_endian(size, 4), little_endian(size, 4), little_endian(name.size(), 4));
  return {concat(local_magic, fields, name, header),
          concat(entry_magic, version, fields, std::string(14, '\0'), name, end_magic, little_endian(0, 4),
                 little_endian(1, 2), little_endian(1, 2), little_endian(entry_size + name.size(), 4),
                 little_endian(directory_offset, 6))};
}

}  // namespace clkit::detail
