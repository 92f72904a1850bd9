#pragma once

#include <string>
#include <vector>

namespace clkit::detail {

/// One .icd file: the loader's note of a driver.
struct Registration {
  std::string file;
  std::string library;
};

/// The drivers that the system's loader knows of.
std::vector<Registration> registered_drivers();

/// The libraries of drivers that are installed, but that no .icd file names.
std::vector<std::string> unregistered_drivers();

/// Has the loader make its one scan, with the unregistered drivers included. Call it before any
/// other OpenCL call; later calls do nothing.
void load_drivers();

}  // namespace clkit::detail
