#pragma once

#include <clkit/runtime/opencl.hpp>

#include <vector>

namespace doctor {

/// Makes OpenCL 1.1 calls, which even the oldest drivers have, to a library from dlopen: the loader,
/// or a driver that works without one.
class Probe {
 public:
  explicit Probe(void* library) : library_(library) {}

  std::vector<cl_platform_id> platforms() const;
  /// Throws if the driver gives an error, other than that it has no device.
  std::vector<cl_device_id> devices() const;
  /// Runs a small kernel, checks its result and reports it. Throws if anything goes wrong.
  void test(cl_device_id device) const;

 private:
  template <class Function>
  Function find(const char* name) const;
  std::vector<cl_int> run_kernel(cl_device_id device, const std::string& name) const;

  void* library_;
};

}  // namespace doctor
