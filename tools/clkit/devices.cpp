#include "command.hpp"

#include <clkit/clkit.hpp>

#include <cstdio>

namespace {

int print_devices(int argc, char** /*argv*/) {
  if (argc > 1) throw clkit::InputError("clkit devices lists the devices, best first, and takes no options");
  std::puts(clkit::list_devices().c_str());
  return 0;
}

const Command command("devices", "list the devices, best first", print_devices);

}  // namespace
