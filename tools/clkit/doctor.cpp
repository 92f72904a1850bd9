#include "command.hpp"
#include "doctor_child.hpp"
#include "doctor_report.hpp"

#include <clkit/clkit.hpp>
#include <clkit/runtime/device/drivers.hpp>
#include <clkit/runtime/device/process.hpp>

#include <cstdio>
#include <cstring>

// The doctor tries each driver in a child process, and so must not meet one before main.
bool clkit::detail::may_restart(char** argv) { return !argv[1] || std::strcmp(argv[1], "doctor") != 0; }

namespace doctor {

Findings& findings() {
  static Findings& shared = shared_with_children<Findings>();
  return shared;
}

// Each line is flushed, since a driver may end the process at its next call.
static void print_line(const char* label, const std::string& text) {
  std::printf("  %-6s %s\n", label, text.c_str());
  std::fflush(stdout);
}

void print_ok(const std::string& finding) { print_line("ok", finding); }

void print_note(const std::string& finding) { print_line("note", finding); }

void print_fault(const std::string& finding, const std::string& fix) {
  ++findings().faults;
  print_line("FAULT", finding);
  print_line("", "fix: " + fix);
}

namespace {

constexpr const char* help =
    "Checks the OpenCL loader, each driver, each device and the GPU's nodes in /dev, and says how to mend\n"
    "each fault. It changes nothing.\n\n"
    "Usage: clkit doctor\n\n"
    "Exit status: 0 if a device works, 3 if none does.";

// A driver that works alone may still fail among the others, as programs load them.
void check_choice() {
  std::puts("\nPrograms");
  if (findings().working_devices == 0) {
    print_fault("no device works",
                findings().faults > 0
                    ? "mend the faults above, or run on the CPU: sudo apt install pocl-opencl-icd"
                    : "install your GPU's driver, or run on the CPU: sudo apt install pocl-opencl-icd");
  } else if (findings().has_direct_driver) {
    print_ok("they use the driver that works with no loader");
  } else {
    in_child("a program", "mend the faults above, and check the variables CLKIT_DEVICE and CLKIT_TARGET", [] {
      announce("choosing among all the drivers");
      print_ok("they choose " + clkit::describe(clkit::Device::best()));
      return true;
    });
  }
}

int run(int argc, char** argv) {
  if (argc == 2 && std::strcmp(argv[1], "--help") == 0) {
    std::puts(help);
    return 0;
  }
  if (argc > 1) throw clkit::InputError("clkit doctor takes no options");

  const Findings& found = findings();
  clkit::detail::replace_unwritable_cache();  // or each child would blame PoCL
  check_drivers();
  check_device_nodes();
  check_choice();
  std::printf("\nWorking devices: %d. Faults: %d.\n", found.working_devices, found.faults);
  return found.working_devices > 0 ? 0 : 3;
}

const Command command("doctor", "find out why OpenCL or a GPU does not work, and how to mend it", run);

}  // namespace
}  // namespace doctor
