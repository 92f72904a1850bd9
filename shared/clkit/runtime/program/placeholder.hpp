// NVIDIA's compiler, asked to keep signatures, writes PTX for a kernel without parameters that its own
// assembler rejects. Such a kernel is compiled again with a placeholder, which its user never sees.
#pragma once

#include <clkit/runtime/kernel.hpp>

namespace clkit::detail {

/// Whether a build log shows that fault.
bool needs_placeholders(const std::string& log);

/// The text with a parameter in each kernel that has none. Every line keeps its number.
std::string with_placeholders(const std::string& text);

/// Gives a kernel's placeholder, if it has one, a value, and takes it out of the signature.
void hide_placeholder(cl_kernel kernel, std::vector<Parameter>& signature);

}  // namespace clkit::detail
