#include <clkit/runtime/program/replacements.hpp>

#include <clkit/base/error.hpp>
#include <clkit/base/files.hpp>
#include <clkit/base/text.hpp>
#include <clkit/runtime/program/embedded.hpp>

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
int interface_of(const std::string& name) {
  const std::string text(*find_embedded(name)), label = "// Interface:";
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

std::string overriding_name(const std::string& name) {
  if (!starts_with(name, "clkit/") || !ends_with(name, ".cl") || !find_embedded(name)) return name;
  for (const std::string& own : project_file_names()) {
    const bool same_name = file_name_of(own) == file_name_of(name);
    if (!same_name && !was_named(name, file_name_of(own))) continue;
    if (same_name && interface_of(own) == interface_of(name)) {
      notice(concat("using this project's ", own, " in place of the library's"));
      return own;
    }
    // The first release had no such lines, and its files count from 2. A file that came later may share
    // its name with one that the user wrote.
    if (same_name && interface_of(own) == 0 && interface_of(name) == 1) continue;
    throw Error(
        concat("this project's ", own, " is a copy of a kernel from another release of clkit, and does not ",
               "fit this one. Delete it, or copy it again from shared/", name, " and repeat your changes."));
  }
  return name;
}

}  // namespace clkit::detail
