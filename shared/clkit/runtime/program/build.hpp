#pragma once

#include <clkit/runtime/program/saved_program.hpp>

namespace clkit::detail {

/// One program of the driver, and what is known of it.
struct Build {
  Build(const Device& owner, const std::string& name, const std::string& options);

  /// Leaves the compiler's remarks in notes.log.
  cl_int compile(const std::string& text);
  cl_int restore(const std::string& binary);

  /// False unless the program cache is in use and has this text, compiled with these options.
  bool load_from_cache(const std::string& text);
  /// For a text that load_from_cache() has not found. A failure only costs the next run its time.
  void store_in_cache() const;
  /// For the library's own additions to a program, which keep no signatures and whose warnings help nobody.
  cl_int compile_quietly(const std::string& text);

  std::vector<std::string> kernel_names() const;
  /// Null if the driver refuses, and then `status` says why.
  KernelHandle kernel(const std::string& name, cl_int* status = nullptr) const;
  std::string binary() const;
  SavedProgram snapshot() const;

  Device device;
  ProgramNotes notes;
  ProgramHandle handle;
};

}  // namespace clkit::detail
