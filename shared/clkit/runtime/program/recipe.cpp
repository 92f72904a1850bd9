#include <clkit/runtime/program/recipe.hpp>

#include <clkit/base/files.hpp>
#include <clkit/runtime/program/embedded.hpp>

#include <algorithm>
#include <mutex>

namespace clkit::detail {
namespace {

std::mutex recipes_mutex;
thread_local bool is_compiling_again = false;

std::vector<std::weak_ptr<Recipe>>& recipes() {
  static std::vector<std::weak_ptr<Recipe>> all;
  return all;
}

std::vector<std::shared_ptr<Recipe>> recipes_in_use() {
  const std::lock_guard<std::mutex> lock(recipes_mutex);
  std::vector<std::shared_ptr<Recipe>> held;
  for (const std::weak_ptr<Recipe>& each : recipes()) {
    if (auto recipe = each.lock()) held.push_back(std::move(recipe));
  }
  return held;
}

bool may_be_included(const std::string& file) {
  const auto& files = projects().front().files;
  return !ends_with(file, ".cl") || std::any_of(files.begin(), files.end(), [&](const auto& each) {
    return each.second.find(file_name_of(file) + '"') != std::string_view::npos;
  });
}

}  // namespace

std::shared_ptr<Recipe> keep_recipe(Recipe recipe) {
  if (is_compiling_again || starts_with(recipe.file, "clkit/")) return nullptr;
  auto kept = std::make_shared<Recipe>(std::move(recipe));
  const std::lock_guard<std::mutex> lock(recipes_mutex);
  auto& all = recipes();
  all.erase(std::remove_if(all.begin(), all.end(), [](auto& each) { return each.expired(); }), all.end());
  all.push_back(kept);
  return kept;
}

void compile_again(const std::vector<std::string>& files) {
  const std::vector<std::shared_ptr<Recipe>> held = recipes_in_use();
  for (const std::string& file : files) {
    const bool concerns_all = may_be_included(file);
    for (const auto& recipe : held)
      recipe->is_outdated |= concerns_all || file_name_of(recipe->file) == file_name_of(file);
  }

  struct Scope {
    Scope() { is_compiling_again = true; }
    ~Scope() { is_compiling_again = false; }
  } const scope;
  std::vector<std::pair<Recipe*, Program>> compiled;
  for (const auto& recipe : held) {
    if (recipe->is_outdated)
      compiled.emplace_back(recipe.get(), Program(recipe->device, recipe->file, recipe->defines,
                                                  recipe->options, recipe->caller));
  }
  for (const auto& [recipe, program] : compiled) {
    recipe->edited = program;
    recipe->is_outdated = false;
  }
}

}  // namespace clkit::detail
