#include "command.hpp"

#include <clkit/sample.hpp>

#include <cstdio>

namespace {

void print_peaks(const clkit::Device& device, bool afresh) {
  if (device.traits().simulator) return;
  const clkit::Peaks peaks = afresh ? clkit::measure_peaks(device) : clkit::peaks(device);
  std::printf("%s\n  memory  %s\n  fp32    %s\n", describe(device).c_str(),
              clkit::describe_rate(peaks.bandwidth, "B/s").c_str(),
              clkit::describe_rate(peaks.fp32, "FLOP/s").c_str());
  if (peaks.fp64 > 0) std::printf("  fp64    %s\n", clkit::describe_rate(peaks.fp64, "FLOP/s").c_str());
  std::fflush(stdout);
}

int print_devices(int argc, char** argv) {
  bool peaks = false, measure = false, help = false;
  const std::vector<clkit::Option> options = {
      clkit::option("peaks", peaks, "with each one's measured bandwidth and FLOP/s"),
      clkit::option("measure", measure, "as --peaks, but measure them again"),
      clkit::option("help", help, "print this text")};
  if (!clkit::parse_options(argc, argv, options).empty())
    throw clkit::InputError("clkit devices takes only options");
  if (help) {
    std::printf("Lists the devices, best first.\n\n%s", clkit::describe(options).c_str());
  } else if (peaks || measure) {
    for (const clkit::Device& device : clkit::Device::all()) print_peaks(device, measure);
  } else {
    std::puts(clkit::list_devices().c_str());
  }
  return 0;
}

const Command command("devices", "list the devices, best first", print_devices);

}  // namespace
