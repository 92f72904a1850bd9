#include "support.hpp"

namespace clkit::legacy {
namespace {

std::optional<Choice> choose() {
  try {
    const Device device = Device::best();
    return Choice{device.query<cl_platform_id>(CL_DEVICE_PLATFORM), device.get()};
  } catch (const InputError& failure) {
    // The user named a device, and no other may run in its place.
    notice(failure.what());
    exit(2);
  } catch (const Error& failure) {
    notice(failure.what());
    return std::nullopt;
  }
}

}  // namespace

std::optional<Choice> best_choice() {
  // Listing the devices goes through the hooks, which come back here.
  thread_local bool choosing = false;
  if (choosing) return std::nullopt;
  choosing = true;
  static const std::optional<Choice> choice = choose();
  choosing = false;
  return choice;
}

}  // namespace clkit::legacy
