// Rewrites kernels so that each `global` or `constant` pointer comes with an offset in bytes, as a hidden
// parameter after the others:
//
//   kernel void twice(global float* clkit_base_x, ulong clkit_offset_x) {
//     __typeof__(clkit_base_x) x = (global void*)((global char*)clkit_base_x + clkit_offset_x); ...
//
// Where macros hide a kernel's head, another kernel takes the offsets and calls it. That cannot serve for
// all, since a kernel with `local` arrays may not be called. Nothing here is trusted: the compiler has the
// last word.
#pragma once

#include <clkit/runtime/program/saved_program.hpp>

namespace clkit::detail {

inline bool takes_buffer(const Parameter& parameter) {
  return parameter.kind == Parameter::Kind::global || parameter.kind == Parameter::Kind::constant;
}

/// The kernel that calls one whose head is hidden.
inline std::string caller_of(const std::string& kernel) { return "clkit_call_" + kernel; }

/// The text with offsets for every kernel. Every line keeps its number. Fills in `casts`.
std::string with_offsets(const std::string& text, const Signatures& signatures, Casts& casts);

}  // namespace clkit::detail
