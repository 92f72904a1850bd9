// Lets a running program take up its edited kernel files. A Kernel stays as it is, and its launches go to the
// kernel of that name in the edited program.
#pragma once

#include <clkit/runtime/program.hpp>

#include <optional>

namespace clkit::detail {

/// How a program was made from one of the project's files.
struct Recipe {
  Device device;
  std::string file;
  Defines defines;
  std::string options;
  Caller caller;
  std::optional<Program> edited{};
  bool is_outdated = false;
};

/// Remembers it for as long as the result is held. Null for a file of the library's.
std::shared_ptr<Recipe> keep_recipe(Recipe recipe);

/// Compiles each program that may use these files. If one fails, it throws, and all stay as they were until
/// the next call. No other thread may launch the project's kernels meanwhile.
void compile_again(const std::vector<std::string>& files);

}  // namespace clkit::detail
