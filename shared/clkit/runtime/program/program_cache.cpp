#include <clkit/runtime/program/program_cache.hpp>

#include <clkit/base/files.hpp>
#include <clkit/base/text.hpp>

#include <sys/stat.h>
#include <utime.h>

#include <algorithm>
#include <filesystem>
#include <tuple>

namespace clkit::detail {
namespace {

constexpr uint64_t largest_cache = 256 << 20;

std::string programs_folder() { return cache_folder() + "programs/"; }

// Another process may be doing the same, so a file that has gone is no failure.
void drop_least_recently_used() {
  std::vector<std::tuple<time_t, uint64_t, std::string>> entries;
  std::error_code failure;
  for (std::filesystem::directory_iterator entry(programs_folder(), failure), end; !failure && entry != end;
       entry.increment(failure)) {
    struct stat status {};
    if (stat(entry->path().c_str(), &status) == 0)
      entries.emplace_back(status.st_mtime, status.st_size, entry->path());
  }
  std::sort(entries.rbegin(), entries.rend());
  uint64_t total = 0;
  for (const auto& [time, size, path] : entries) {
    total += size;
    if (total > largest_cache) std::remove(path.c_str());
  }
}

}  // namespace

bool uses_program_cache(const Device& device) {
  const std::string word = lowercase(environment("CLKIT_CACHE"));
  if (word.empty()) return !device.traits().caches_programs;
  if (word != "on" && word != "off") throw InputError(concat("CLKIT_CACHE=", word, " is neither on nor off"));
  return word == "on";
}

std::string cache_key(const ProgramNotes& notes, const std::string& source) {
  const auto hash = [](const std::string& text) { return static_cast<unsigned long long>(hash_text(text)); };
  return format("%016llx-%016llx", hash(notes.device + '\n' + notes.options), hash(source));
}

std::optional<SavedProgram> find_in_cache(const std::string& key) {
  const std::string path = programs_folder() + key;
  try {
    SavedProgram program = read_saved_program(path);
    if (program.notes.key != key) return std::nullopt;
    utime(path.c_str(), nullptr);
    return program;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

void store_in_cache(const SavedProgram& program) {
  try {
    make_folder(programs_folder());
    write_file(programs_folder() + program.notes.key, encode(program));
  } catch (const InputError&) {
    return notice(concat("cannot write the folder ", programs_folder(),
                         ", so each run compiles its kernels anew. XDG_CACHE_HOME chooses another place."));
  }
  drop_least_recently_used();
}

}  // namespace clkit::detail
