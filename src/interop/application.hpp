// Stands for a program that was written without clkit: it has its own context, queue, memory and kernels.
#pragma once

#include <clkit/runtime/opencl.hpp>

class Application {
 public:
  Application(cl_device_id device, const std::vector<cl_short2>& vectors);
  Application(const Application&) = delete;
  Application& operator=(const Application&) = delete;
  ~Application();

  /// Starts to fill readings(), and does not wait.
  void measure() const;
  /// Needs the readings in order.
  std::vector<cl_uint> percentiles() const;

  cl_command_queue queue() const { return queue_; }
  cl_mem readings() const { return readings_; }

 private:
  void build_kernels(cl_device_id device);
  cl_mem allocate(size_t bytes) const;
  void launch(cl_kernel kernel, size_t items) const;

  size_t count_;
  cl_context context_;
  cl_command_queue queue_;
  cl_mem vectors_, readings_, percentiles_;
  cl_kernel measure_ = nullptr, pick_ = nullptr;
};
