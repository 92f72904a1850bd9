#include <clkit/runtime/program/embedded.hpp>

#include <clkit/embedded.h>

#include <cstdint>
#include <cstring>
#include <map>
#include <utility>

// Made by shared/mk/embed.awk. A program that embeds nothing has no table of its own.
extern "C" const char clkit_library_files[];
extern "C" const char clkit_project_files[] __attribute__((weak));

namespace clkit::detail {
namespace {

using Files = std::map<std::string, std::string_view>;

Files read_table(const char* entry) {
  Files files;
  while (entry && *entry) {
    const std::string name = entry;
    entry += name.size() + 1;
    uint32_t size;
    std::memcpy(&size, entry, sizeof size);
    files[name] = {entry + sizeof size, size};
    entry += sizeof size + size;
  }
  return files;
}

Files& project_files() {
  static Files files = read_table(clkit_project_files);
  return files;
}

const Files& library_files() {
  static const Files files = read_table(clkit_library_files);
  return files;
}

}  // namespace

std::optional<std::string_view> find_embedded(const std::string& name) {
  for (const Files* files : {&std::as_const(project_files()), &library_files()}) {
    if (const auto found = files->find(name); found != files->end()) return found->second;
  }
  return std::nullopt;
}

std::vector<std::string> project_file_names() {
  std::vector<std::string> names;
  for (const auto& [name, contents] : project_files()) names.push_back(name);
  return names;
}

void replace_embedded(const std::string& name, const std::string& contents) {
  static std::map<std::string, std::string> replacements;
  project_files()[name] = replacements[name] = contents;
}

}  // namespace clkit::detail

const char* clkit_embedded_file(const char* name, size_t* size) {
  const auto& files = clkit::detail::project_files();
  const auto found = files.find(name);
  if (found == files.end()) return nullptr;
  std::string_view text = found->second;
  if (text.substr(0, 3) == "\xEF\xBB\xBF") text.remove_prefix(3);
  *size = text.size();
  return text.data();
}
