#include <clkit/runtime/device/process.hpp>

#include <clkit/base/files.hpp>
#include <clkit/base/text.hpp>
#include <clkit/runtime/opencl.hpp>

#include <pthread.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>

namespace clkit::detail {
namespace {

namespace fs = std::filesystem;

bool is_forked = false;  // set only while the child has one thread

std::string pocl_cache() {
  if (std::string chosen = environment("POCL_CACHE_DIR"); !chosen.empty()) return chosen;
  if (const std::string home = environment("XDG_CACHE_HOME"); !home.empty()) return home + "/pocl/kcache";
  const std::string home = environment("HOME");
  return (home.empty() ? "/tmp" : home + "/.cache") + "/pocl/kcache";
}

/// The new folder's name, or "" if none can be made there.
std::string make_private_folder(const fs::path& parent) {
  std::string folder = parent / "clkit-XXXXXX";
  return mkdtemp(folder.data()) ? folder : "";
}

}  // namespace

bool forked() noexcept { return is_forked; }

void watch_for_fork() {
  [[maybe_unused]] static const int watching = pthread_atfork(nullptr, nullptr, [] { is_forked = true; });
}

void throw_unusable(const char* kind) {
  if (!forked()) throw Error(concat("this ", kind, " has been moved from, and holds nothing"));
  throw Error(
      concat("cannot use any ", kind,
             " in this process: it is a fork() of one that had used OpenCL,"
             " and no driver survives that. Fork before the first OpenCL call, or exec a new program."));
}

// Only a trial tells, since access() lets root write anywhere.
std::string unwritable_cache() {
  std::error_code ignored;
  fs::path nearest = fs::absolute(pocl_cache(), ignored);
  while (nearest.has_relative_path() && !fs::exists(nearest, ignored)) nearest = nearest.parent_path();
  const std::string trial = make_private_folder(nearest);
  if (trial.empty()) return pocl_cache();
  rmdir(trial.c_str());
  return "";
}

void replace_unwritable_cache() {
  const std::string unwritable = unwritable_cache();
  if (unwritable.empty()) return;
  std::error_code failure;
  const fs::path temporary = fs::temp_directory_path(failure);
  static const std::string folder = failure ? "" : make_private_folder(temporary);
  if (folder.empty()) return;

  notice(concat("cannot write the folder ", unwritable,
                ", so each run compiles its kernels anew. XDG_CACHE_HOME chooses another place."));
  setenv("POCL_CACHE_DIR", folder.c_str(), 1);
  std::atexit([] {
    std::error_code ignored;
    if (!forked()) fs::remove_all(folder, ignored);
  });
}

}  // namespace clkit::detail
