#include <clkit/sample/live/kernel_watch.hpp>

#include <clkit/base/files.hpp>
#include <clkit/base/progress.hpp>
#include <clkit/runtime/program/embedded.hpp>
#include <clkit/runtime/program/include_search.hpp>
#include <clkit/runtime/program/recipe.hpp>

namespace clkit::detail {
namespace {

constexpr double seconds_between_looks = 0.1;

}  // namespace

KernelWatch::KernelWatch(const char* project_folder) {
  if (project_folder)
    folder_ = concat(folder_of(real_path("/proc/self/exe")), "../../../", project_folder, "/");
}

// Texts are compared, since a file's date and size may stay the same. An editor may be half way through its
// writing, so a text counts when it has been seen twice.
std::vector<std::string> KernelWatch::reload() {
  if (now() < next_look_) return {};
  next_look_ = now() + seconds_between_looks;

  std::vector<std::string> saved;
  for (const auto& [name, embedded] : projects().front().files) {
    std::string text;
    try {
      text = read_source_file(starts_with(name, "/") ? name : folder_ + name);
    } catch (const InputError&) {
      continue;  // it is being replaced, or the program has left its sources behind
    }
    if (std::exchange(last_seen_[name], text) != text || embedded == text) continue;
    replace_embedded(name, text);
    saved.push_back(name);
  }
  if (!saved.empty()) compile_again(saved);
  return saved;
}

}  // namespace clkit::detail
