#include <clkit/sample/path_guard.hpp>

#include <clkit/base/error.hpp>
#include <clkit/base/files.hpp>
#include <clkit/base/text.hpp>
#include <clkit/runtime/trace/trace_file.hpp>

#include <sys/stat.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

namespace clkit::detail {
namespace {

namespace fs = std::filesystem;
using Kind = Option::Kind;

/// Two names of one file share one of these texts, even if the file is yet to be made.
/// A device or a pipe has none, since it holds nothing to lose.
std::vector<std::string> identities_of(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return {real_path(path)};
  if (!S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode)) return {};
  return {real_path(path), concat(status.st_dev, ":", status.st_ino)};
}

/// What a file is to the program.
struct Use {
  enum Role { input, main_input, in_input_folder, stream, output, main_output };

  bool is_input() const { return role <= in_input_folder; }

  bool may_share_with(const Use& earlier) const {
    if (role == main_output) return earlier.role == main_input;
    // `> log.txt` may have put its own file in an input folder.
    if (role == stream) return earlier.role == stream || earlier.role == in_input_folder;
    return is_input();
  }

  std::string name;  // "--input=a.npy"
  Role role;
};

/// Inputs must be added before outputs.
class Uses {
 public:
  void add(const std::string& path, const Use& use) {
    require_free(path, use);
    for (const std::string& identity : identities_of(path)) uses_.emplace(identity, use);
  }

  void add_input(const std::string& path, const std::string& name, bool is_main) {
    const std::string file = FilePart(path).file;
    add(file, {name, is_main && is_file(path) ? Use::main_input : Use::input});
    std::error_code failure;
    for (fs::directory_iterator entry(file, failure), end; entry != end; entry.increment(failure)) {
      if (is_file(entry->path()))
        add(entry->path(), {concat(file_name_of(entry->path()), " in ", name), Use::in_input_folder});
    }
  }

  void add_output(const Option& option, const std::string& name) {
    const std::string path = option.value();
    const bool is_main = option.name == "output" && option.kind == Kind::output_file && !option.companion;
    add(path, {name, is_main ? Use::main_output : Use::output});
    named_outputs_.insert(path);
    if (option.companion) {
      const std::string other = option.companion(path);
      add(other, {concat(other, " beside ", name), Use::output});
      named_outputs_.insert(other);
    }
    if (option.kind == Kind::output_folder) folders_[fs::absolute(path).lexically_normal()] = name;
  }

  /// Only the program knows what it will call the files in its output folders.
  void check_new_file(const std::string& path) const {
    if (named_outputs_.count(path)) return;
    for (const auto& [folder, name] : folders_) {
      const fs::path below = fs::absolute(path).lexically_normal().lexically_relative(folder);
      if (!below.empty() && *below.begin() != "..")
        require_free(path, {concat(below.string(), " in ", name), Use::output});
    }
  }

 private:
  void require_free(const std::string& path, const Use& use) const {
    for (const std::string& identity : identities_of(path)) {
      for (auto [found, end] = uses_.equal_range(identity); found != end; ++found) {
        const Use& earlier = found->second;
        if (use.may_share_with(earlier)) continue;
        throw InputError(concat(use.name, earlier.is_input() ? " would destroy " : " is the same file as ",
                                earlier.name, "; choose another ",
                                fs::is_directory(path) ? "folder" : "name"));
      }
    }
  }

  std::multimap<std::string, Use> uses_;
  std::set<std::string> named_outputs_;
  std::map<fs::path, std::string> folders_;
};

// Never destroyed, since files may be written at exit.
Uses& uses() {
  static Uses& instance = *new Uses;
  return instance;
}

}  // namespace

void guard_paths(const std::vector<Option>& options, const std::vector<std::string>& words) {
  const auto given = [&](Kind file, Kind folder) {
    std::vector<Option> found;
    std::copy_if(options.begin(), options.end(), std::back_inserter(found), [&](const Option& option) {
      return (option.kind == file || option.kind == folder) && !option.value().empty();
    });
    return found;
  };
  const auto as_typed = [](const Option& option) { return concat("--", option.name, "=", option.value()); };
  Uses& all = uses() = {};

  // Where there is no --input, the operands take its place, as matrixMul's --a and --b do.
  const bool has_input = std::any_of(options.begin(), options.end(),
                                     [](const Option& option) { return option.name == "input"; });
  for (const Option& option : given(Kind::input_file, Kind::input_folder))
    all.add_input(option.value(), as_typed(option), option.name == "input" || !has_input);
  for (const std::string& word : words) {
    if (is_file(word)) all.add_input(word, word, !has_input);
  }

  all.add("/dev/stdout", {"the standard output", Use::stream});
  all.add("/dev/stderr", {"the standard error", Use::stream});
  std::string trace = environment("CLKIT_TRACE"), trace_name = "CLKIT_TRACE=" + trace;
  for (const Option& option : given(Kind::output_file, Kind::output_folder)) {
    if (option.name == "trace") {
      trace = option.value();
      trace_name = as_typed(option);
    } else {
      all.add_output(option, as_typed(option));
    }
  }
  if (!trace.empty()) all.add(trace_path(trace), {trace_name, Use::output});
  before_writing = [](const std::string& path) { uses().check_new_file(path); };
}

}  // namespace clkit::detail

void clkit::guard_output(const std::string& path) { detail::uses().add(path, {path, detail::Use::output}); }
