// The rows that `clkit tune` has saved for a device. docs/tuning.md describes the format.
#pragma once

#include <clkit/tuning/tuning.hpp>

namespace clkit {

/// The device and driver that a file's rows were measured on.
struct TuningOwner {
  std::string device, driver;
};

/// Each row's key is the name of its table.
struct TuningFile {
  TuningOwner owner;
  std::vector<TuningRow> rows;
};

/// "A=1 B=2" as names and numbers. Throws InputError.
TunedProgram::Fields parse_fields(const std::string& text);
std::string as_text(const TunedProgram::Fields& fields);
/// The fields, with those of `changes` replaced or added.
std::string change_fields(const std::string& fields, const std::string& changes);

/// Throws InputError with the cause, if the text is damaged or of a later format.
TuningFile parse_tuning_file(const std::string& text);
std::string as_text(const TuningFile& file);

TuningOwner tuning_owner(const Device& device);
/// CLKIT_TUNING, or else a file for this device in clkit/ under the XDG configuration folder.
/// Empty if CLKIT_TUNING is "off".
std::string tuning_path(const Device& device);
/// The rows in that file. If it is damaged, or from another device or driver: none, and one warning.
std::vector<TuningRow> load_tuning(const Device& device);

namespace detail {

/// A Tuner's file, in a folder beside tuning_path(). Empty if that is.
std::string own_tuning_path(const Device& device, const std::string& name, uint64_t identity);
/// The rows in any such file. The warning ends with `remedy` and "writes it anew".
std::vector<TuningRow> load_tuning(const Device& device, const std::string& path, const char* remedy);

}  // namespace detail

}  // namespace clkit
