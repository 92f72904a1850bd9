// What the parts of `clkit doctor` share.
#pragma once

#include <string>

namespace doctor {

void print_ok(const std::string& finding);
void print_note(const std::string& finding);
void print_fault(const std::string& finding, const std::string& fix);

/// What the checks have found so far. It lies in memory that child processes share.
struct Findings {
  int faults = 0, working_devices = 0, working_gpus = 0;
  bool has_loader = true, has_mali_library = false, has_rusticl = false, has_direct_driver = false;
};

Findings& findings();

/// The loader, each driver, and a test kernel on each device.
void check_drivers();
/// The files in /dev through which drivers reach their GPUs.
void check_device_nodes();

}  // namespace doctor
