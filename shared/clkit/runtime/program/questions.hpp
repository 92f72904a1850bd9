// What only the device's own compiler knows. Each question is a small program for it.
#pragma once

#include <clkit/runtime/program/build.hpp>

namespace clkit::detail {

/// The parameters of each kernel of a program that was compiled from `text`. The driver tells only the names
/// of their types, so a typedef or a struct costs one question, whose kernels are never launched. The
/// library's own structs and pointers are known to match its host code, and `trusts_structs` spares that.
Signatures read_signatures(const Build& build, const std::string& text, bool trusts_structs);

/// The value of `constant char clkit_answer[]` in this text. Empty if the text does not compile.
std::string read_answer(const Device& device, const std::string& options, const std::string& text);

}  // namespace clkit::detail
