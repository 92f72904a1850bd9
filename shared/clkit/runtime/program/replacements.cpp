#include <clkit/runtime/program/replacements.hpp>

#include <clkit/base/error.hpp>
#include <clkit/base/files.hpp>
#include <clkit/base/text.hpp>

#include <algorithm>

namespace clkit::detail {
namespace {

struct Renaming {
  const char *former, *present;
};

// Tuning files and projects' copies may have the former names.
constexpr Renaming renamings[] = {
    {"add_cpu.cl", "map_cpu.cl"},
    {"add_gpu.cl", "map_gpu.cl"},
    {"convolve_mali.cl", "convolve_passes.cl"},
    {"gemm_nvidia.cl", "gemm_pipeline.cl"},
    {"gemm_scale.cl", "map_cpu.cl"},
    {"gemm_scale.cl", "map_gpu.cl"},
    {"reduce_cpu.cl", "reduce_teams.cl"},
    {"reduce_mali.cl", "reduce_teams.cl"},
    {"reduce_nvidia.cl", "reduce_teams.cl"},
    {"reduce_portable.cl", "reduce_teams.cl"},
    {"scan_cpu.cl", "scan_teams.cl"},
    {"scan_mali.cl", "scan_teams.cl"},
    {"scan_portable.cl", "scan_teams.cl"},
    {"tensor_convert.cl", "map_cpu.cl"},
    {"tensor_convert.cl", "map_gpu.cl"},
    {"tensor_pack.cl", "gemm_split.cl"},
    {"tensor_realign.cl", "map_gpu.cl"},
    {"transpose_blocks.cl", "map_cpu.cl"},
    {"transpose_blocks.cl", "map_gpu.cl"},
    {"transpose_mali.cl", "map_gpu.cl"},
    {"transpose_tiles.cl", "map_gpu.cl"},
};

/// 0 for a file without the line.
int interface_of(const EmbeddedFile& file) {
  const std::string text(file.text), label = "// Interface:";
  const size_t at = text.find(label);
  return at == std::string::npos ? 0 : std::atoi(text.c_str() + at + label.size());
}

}  // namespace

bool was_named(const std::string& path, const std::string& former_name) {
  return starts_with(path, "clkit/") &&
         std::any_of(std::begin(renamings), std::end(renamings), [&](auto& one) {
           return former_name == one.former && file_name_of(path) == one.present;
         });
}

std::optional<EmbeddedFile> overriding_copy(const std::string& name) {
  const auto original = ends_with(name, ".cl") ? find_in_clkit(name) : std::nullopt;
  if (!original) return std::nullopt;
  for (const Project& project : projects()) {
    for (const auto& [own, text] : project.files) {
      const EmbeddedFile copy{own, text, &project};
      const bool same_name = file_name_of(own) == file_name_of(name);
      if (!same_name && !was_named(name, file_name_of(own))) continue;
      if (same_name && interface_of(copy) == interface_of(*original)) {
        notice(concat("using this project's ", own, " in place of the library's"));
        return copy;
      }
      // The first release had no such lines, and its files count from 2. A file that came later may share
      // its name with one that the user wrote.
      if (same_name && interface_of(copy) == 0 && interface_of(*original) == 1) continue;
      throw Error(concat(
          "this project's ", own, " is a copy of a kernel from another release of clkit, and does not ",
          "fit this one. Delete it, or copy it again from shared/", name, " and repeat your changes."));
    }
  }
  return std::nullopt;
}

}  // namespace clkit::detail
