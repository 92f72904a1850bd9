#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clkit::detail {

/// The contents of an embedded file of the project or the library.
std::optional<std::string_view> find_embedded(const std::string& name);

std::vector<std::string> project_file_names();

/// Gives one of the project's files new contents. No other thread may be compiling.
void replace_embedded(const std::string& name, const std::string& contents);

}  // namespace clkit::detail
