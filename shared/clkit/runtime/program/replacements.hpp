// A project's copy of one of the library's kernel files takes its place, as long as it still fits the
// library's host code. Each file says which host code that is, in a line "// Interface: 2". The number
// goes up with any change that the host code makes with it.
#pragma once

#include <clkit/runtime/program/embedded.hpp>

namespace clkit::detail {

/// A project's copy of this file of the library's, if there is one. Throws if it is outdated.
std::optional<EmbeddedFile> overriding_copy(const std::string& name);

/// Whether the library's file at `path` does the work of an earlier release's file of this name.
bool was_named(const std::string& path, const std::string& former_name);

}  // namespace clkit::detail
