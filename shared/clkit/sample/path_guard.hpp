#pragma once

#include <clkit/sample/options.hpp>

namespace clkit {

/// For an output that no option names: throws InputError if it would destroy an input or another output.
void guard_output(const std::string& path);

namespace detail {

/// Throws InputError if two outputs are one file, or an output is an input, however they are spelled or
/// linked. `words` are the command line's other words, and count as inputs. CLKIT_TRACE and the
/// standard streams count as outputs. What an output folder gets is checked as each file is opened.
void guard_paths(const std::vector<Option>& options, const std::vector<std::string>& words);

}  // namespace detail
}  // namespace clkit
