// Vulkan's side. It owns the shared buffer and the two semaphores, and exports them as file descriptors.
#pragma once

#include <clkit/base/span.hpp>
#include <clkit/sample/timing.hpp>

#include <vulkan/vulkan.h>

/// Both interfaces know a GPU by the same one.
using Uuid = std::array<uint8_t, VK_UUID_SIZE>;

struct ExportedMemory {
  int file;
  size_t bytes;  // of the whole allocation, which may be larger than its buffer
};

/// Where a real one would draw a frame, this one copies it into a slot on the GPU. So it needs no screen.
class Renderer {
 public:
  static constexpr size_t slots = 4;

  /// For frames of this many words. Throws Unsupported if Vulkan lacks that GPU, or cannot export from it.
  Renderer(const Uuid& uuid, size_t words);
  Renderer(const Renderer&) = delete;
  Renderer& operator=(const Renderer&) = delete;
  ~Renderer();

  const std::string& name() const { return name_; }

  ExportedMemory export_memory() const;
  int export_written() const { return export_semaphore(written_); }
  int export_read() const { return export_semaphore(read_); }
  /// Waits for `written`, reads the shared buffer, and signals `read`; all on the GPU.
  void take_shared(size_t slot);

  /// The way without sharing: the host puts the frame here first.
  clkit::Span<uint32_t> staging(size_t slot) const { return {mapped_ + slot * words_, words_}; }
  void take_staged(size_t slot);

  /// The host waits for all that was taken.
  void finish();
  /// What the slots hold.
  clkit::Span<uint32_t> fetch();

 private:
  struct Buffer {
    VkBuffer handle;
    VkDeviceMemory memory;
    VkDeviceSize allocated;
  };

  /// Destroys what has been made, last first, even if the constructor fails half way.
  struct Cleanup : std::vector<clkit::Action> {
    ~Cleanup() {
      for (; !empty(); pop_back()) back()();
    }
  };

  void find_gpu(const Uuid& uuid);
  void require_exports() const;
  void make_device();
  Buffer make_buffer(VkDeviceSize bytes, VkMemoryPropertyFlags properties, bool exported);
  VkSemaphore make_semaphore();
  int export_semaphore(VkSemaphore semaphore) const;
  void copy(const Buffer& from, const Buffer& to, VkBufferCopy region);

  Cleanup cleanup_;
  size_t words_;
  std::string name_;
  VkPhysicalDevice gpu_{};
  VkDevice device_{};
  uint32_t family_ = 0;
  VkQueue queue_{};
  VkCommandPool pool_{};
  std::vector<VkCommandBuffer> submitted_;
  Buffer shared_{}, kept_{}, staging_{};
  uint32_t* mapped_ = nullptr;
  VkSemaphore written_{}, read_{};
};
