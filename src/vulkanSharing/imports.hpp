// OpenCL's side: cl_khr_external_memory and cl_khr_external_semaphore, with opaque file descriptors.
#pragma once

#include <clkit/clkit.hpp>

#include "renderer.hpp"

/// Throws Unsupported, with the name of an extension that the device lacks.
void require_sharing(const clkit::Device& device);
Uuid uuid_of(const clkit::Device& device);

/// Vulkan's memory as a buffer. Kernels may use it between acquire() and release().
class ImportedBuffer {
 public:
  ImportedBuffer(const clkit::Queue& queue, ExportedMemory memory);

  void acquire() const { hand_over("clEnqueueAcquireExternalMemObjectsKHR"); }
  void release() const { hand_over("clEnqueueReleaseExternalMemObjectsKHR"); }

  clkit::Buffer<uint32_t> words;

 private:
  void hand_over(const char* command) const;

  clkit::Queue queue_;
};

/// One of Vulkan's binary semaphores. It is the queue that waits and signals, and not the host.
class ImportedSemaphore {
 public:
  ImportedSemaphore(const clkit::Queue& queue, int file);
  ImportedSemaphore(const ImportedSemaphore&) = delete;
  ImportedSemaphore& operator=(const ImportedSemaphore&) = delete;
  ~ImportedSemaphore();

  void wait() const { enqueue("clEnqueueWaitSemaphoresKHR"); }
  /// It flushes the queue, since Vulkan may wait only for a signal that is on its way.
  void signal() const;

 private:
  void enqueue(const char* command) const;

  clkit::Queue queue_;
  cl_int(CL_API_CALL* release_)(void*);
  void* handle_;
};
