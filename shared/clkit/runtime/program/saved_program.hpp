// The file that Program::save() and the program cache write. After the line "clkit program 2" come
// fields, each as its length, a colon and its bytes, and then a checksum of all that in 16 hex digits.
#pragma once

#include <clkit/runtime/program/kernel_state.hpp>

#include <map>

namespace clkit::detail {

/// The parameters of each kernel, by its name.
using Signatures = std::map<std::string, std::vector<Parameter>>;

/// For a kernel and one of its pointers: the size of the widest type that it is cast to point to.
using Casts = std::map<std::pair<std::string, std::string>, size_t>;

/// All that a program needs besides the driver's binary.
struct ProgramNotes {
  std::string name, device, options, key, log;
  SourceFacts facts;
  Signatures signatures;  // which a binary need not keep
};

/// The program's second form, for slices at any offset.
struct SavedOffsets {
  std::string binary;
  Casts casts;
};

struct SavedProgram {
  ProgramNotes notes;
  std::string binary;
  SavedOffsets offsets{};  // empty in the cache, whose user has the source
};

/// A binary suits only the device and the driver that this names.
std::string identity_of(const Device& device);

std::string encode(const SavedProgram& program);
/// Appends the checksum.
std::string seal(const std::string& bytes);
/// Throws InputError unless the file is whole: a damaged binary can crash a driver.
SavedProgram read_saved_program(const std::string& path);

}  // namespace clkit::detail
