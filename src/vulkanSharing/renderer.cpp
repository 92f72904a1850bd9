#include "renderer.hpp"

#include <clkit/base/text.hpp>

#include <algorithm>

// Vulkan's structures have many fields that are best left at zero.
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

namespace {

constexpr auto memory_handle = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;
constexpr auto semaphore_handle = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT;
constexpr VkBufferUsageFlags usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
constexpr const char* extensions[] = {VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME,
                                      VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME};

void check(VkResult result, const char* action) {
  if (result != VK_SUCCESS)
    throw clkit::Error(clkit::concat("Vulkan cannot ", action, ": VkResult ", static_cast<int>(result)));
}

/// Calls a function that lists things: once for their number, and once for them.
template <class Item, class Function, class... Arguments>
std::vector<Item> list(Function function, Arguments... arguments) {
  uint32_t count = 0;
  function(arguments..., &count, nullptr);
  std::vector<Item> items(count);
  function(arguments..., &count, items.data());
  return items;
}

/// The first allowed type that has these properties. The host reads cached memory much faster, if there is
/// any.
uint32_t memory_type(VkPhysicalDevice gpu, uint32_t allowed, VkMemoryPropertyFlags properties) {
  VkPhysicalDeviceMemoryProperties memory;
  vkGetPhysicalDeviceMemoryProperties(gpu, &memory);
  for (const VkMemoryPropertyFlags wanted : {properties, properties & ~VK_MEMORY_PROPERTY_HOST_CACHED_BIT}) {
    for (uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
      if ((allowed >> type & 1) && (memory.memoryTypes[type].propertyFlags & wanted) == wanted) return type;
    }
  }
  throw clkit::Unsupported("Vulkan has no suitable type of memory on this GPU");
}

}  // namespace

Renderer::Renderer(const Uuid& uuid, size_t words) : words_(words) {
  find_gpu(uuid);
  require_exports();
  make_device();

  const VkDeviceSize bytes = words * sizeof(uint32_t);
  shared_ = make_buffer(bytes, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, true);
  kept_ = make_buffer(slots * bytes, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, false);
  staging_ = make_buffer(slots * bytes,
                         VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT |
                             VK_MEMORY_PROPERTY_HOST_CACHED_BIT,
                         false);
  void* address = nullptr;
  check(vkMapMemory(device_, staging_.memory, 0, VK_WHOLE_SIZE, 0, &address), "map memory");
  mapped_ = static_cast<uint32_t*>(address);
  written_ = make_semaphore();
  read_ = make_semaphore();
}

Renderer::~Renderer() { vkDeviceWaitIdle(device_); }

void Renderer::find_gpu(const Uuid& uuid) {
  VkApplicationInfo application{VK_STRUCTURE_TYPE_APPLICATION_INFO};
  application.apiVersion = VK_API_VERSION_1_1;
  VkInstanceCreateInfo wish{VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
  wish.pApplicationInfo = &application;
  VkInstance instance;
  if (vkCreateInstance(&wish, nullptr, &instance) != VK_SUCCESS)
    throw clkit::Unsupported("no driver for Vulkan 1.1 is installed");
  cleanup_.emplace_back([instance] { vkDestroyInstance(instance, nullptr); });

  for (VkPhysicalDevice gpu : list<VkPhysicalDevice>(vkEnumeratePhysicalDevices, instance)) {
    VkPhysicalDeviceIDProperties identity{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
    VkPhysicalDeviceProperties2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &identity};
    vkGetPhysicalDeviceProperties2(gpu, &all);
    if (all.properties.apiVersion < VK_API_VERSION_1_1 ||
        !std::equal(uuid.begin(), uuid.end(), identity.deviceUUID))
      continue;
    gpu_ = gpu;
    name_ = all.properties.deviceName;
    return;
  }
  throw clkit::Unsupported("no driver for Vulkan 1.1 has this OpenCL device");
}

void Renderer::require_exports() const {
  const auto present = list<VkExtensionProperties>(vkEnumerateDeviceExtensionProperties, gpu_, nullptr);
  for (const std::string name : extensions) {
    if (std::none_of(present.begin(), present.end(), [&](auto& one) { return name == one.extensionName; }))
      throw clkit::Unsupported("Vulkan's driver lacks " + name);
  }

  const VkPhysicalDeviceExternalBufferInfo buffer{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_BUFFER_INFO,
                                                  nullptr, 0, usage, memory_handle};
  VkExternalBufferProperties of_buffer{VK_STRUCTURE_TYPE_EXTERNAL_BUFFER_PROPERTIES};
  vkGetPhysicalDeviceExternalBufferProperties(gpu_, &buffer, &of_buffer);
  const VkExternalMemoryFeatureFlags features = of_buffer.externalMemoryProperties.externalMemoryFeatures;
  if (!(features & VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT) ||
      (features & VK_EXTERNAL_MEMORY_FEATURE_DEDICATED_ONLY_BIT))
    throw clkit::Unsupported("Vulkan's driver cannot export plain memory as a file descriptor");

  const VkPhysicalDeviceExternalSemaphoreInfo semaphore{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_SEMAPHORE_INFO, nullptr, semaphore_handle};
  VkExternalSemaphoreProperties of_semaphore{VK_STRUCTURE_TYPE_EXTERNAL_SEMAPHORE_PROPERTIES};
  vkGetPhysicalDeviceExternalSemaphoreProperties(gpu_, &semaphore, &of_semaphore);
  if (!(of_semaphore.externalSemaphoreFeatures & VK_EXTERNAL_SEMAPHORE_FEATURE_EXPORTABLE_BIT))
    throw clkit::Unsupported("Vulkan's driver cannot export a semaphore as a file descriptor");
}

void Renderer::make_device() {
  // Every queue that draws or computes can copy.
  const auto families = list<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, gpu_);
  while (!(families.at(family_).queueFlags & (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT))) ++family_;

  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{
      VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, family_, 1, &priority};
  VkDeviceCreateInfo wish{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, nullptr, 0, 1, &queue};
  wish.enabledExtensionCount = std::size(extensions);
  wish.ppEnabledExtensionNames = extensions;
  check(vkCreateDevice(gpu_, &wish, nullptr, &device_), "open the GPU");
  cleanup_.emplace_back([device = device_] { vkDestroyDevice(device, nullptr); });
  vkGetDeviceQueue(device_, family_, 0, &queue_);

  const VkCommandPoolCreateInfo pool{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr,
                                     VK_COMMAND_POOL_CREATE_TRANSIENT_BIT, family_};
  check(vkCreateCommandPool(device_, &pool, nullptr, &pool_), "make a command pool");
  cleanup_.emplace_back([device = device_, made = pool_] { vkDestroyCommandPool(device, made, nullptr); });
}

// Both the buffer and its memory must be told beforehand that they will be exported.
Renderer::Buffer Renderer::make_buffer(VkDeviceSize bytes, VkMemoryPropertyFlags properties, bool exported) {
  Buffer buffer{};
  const VkExternalMemoryBufferCreateInfo external{VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO,
                                                  nullptr, memory_handle};
  const VkBufferCreateInfo wish{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, exported ? &external : nullptr, 0,
                                bytes, usage};
  check(vkCreateBuffer(device_, &wish, nullptr, &buffer.handle), "make a buffer");
  cleanup_.emplace_back([device = device_, buffer] { vkDestroyBuffer(device, buffer.handle, nullptr); });

  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device_, buffer.handle, &needs);
  const VkExportMemoryAllocateInfo exporting{VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO, nullptr,
                                             memory_handle};
  const VkMemoryAllocateInfo allocation{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                        exported ? &exporting : nullptr, needs.size,
                                        memory_type(gpu_, needs.memoryTypeBits, properties)};
  check(vkAllocateMemory(device_, &allocation, nullptr, &buffer.memory), "allocate memory");
  cleanup_.emplace_back([device = device_, buffer] { vkFreeMemory(device, buffer.memory, nullptr); });
  check(vkBindBufferMemory(device_, buffer.handle, buffer.memory, 0), "bind memory");
  buffer.allocated = needs.size;
  return buffer;
}

VkSemaphore Renderer::make_semaphore() {
  const VkExportSemaphoreCreateInfo exporting{VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO, nullptr,
                                              semaphore_handle};
  const VkSemaphoreCreateInfo wish{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &exporting};
  VkSemaphore semaphore;
  check(vkCreateSemaphore(device_, &wish, nullptr, &semaphore), "make a semaphore");
  cleanup_.emplace_back([device = device_, semaphore] { vkDestroySemaphore(device, semaphore, nullptr); });
  return semaphore;
}

ExportedMemory Renderer::export_memory() const {
  const auto get = reinterpret_cast<PFN_vkGetMemoryFdKHR>(vkGetDeviceProcAddr(device_, "vkGetMemoryFdKHR"));
  const VkMemoryGetFdInfoKHR wish{VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR, nullptr, shared_.memory,
                                  memory_handle};
  int file = -1;
  check(get(device_, &wish, &file), "export memory");
  return {file, static_cast<size_t>(shared_.allocated)};
}

int Renderer::export_semaphore(VkSemaphore semaphore) const {
  const auto get =
      reinterpret_cast<PFN_vkGetSemaphoreFdKHR>(vkGetDeviceProcAddr(device_, "vkGetSemaphoreFdKHR"));
  const VkSemaphoreGetFdInfoKHR wish{VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR, nullptr, semaphore,
                                     semaphore_handle};
  int file = -1;
  check(get(device_, &wish, &file), "export a semaphore");
  return file;
}

void Renderer::copy(const Buffer& from, const Buffer& to, VkBufferCopy region) {
  const VkCommandBufferAllocateInfo wish{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool_,
                                         VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
  VkCommandBuffer commands;
  check(vkAllocateCommandBuffers(device_, &wish, &commands), "make a command buffer");
  submitted_.push_back(commands);
  const VkCommandBufferBeginInfo once{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr,
                                      VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  check(vkBeginCommandBuffer(commands, &once), "record commands");

  // The shared buffer belongs to one side at a time. These barriers answer OpenCL's release and acquire.
  const bool is_shared = &from == &shared_;
  const VkPipelineStageFlags transfer = VK_PIPELINE_STAGE_TRANSFER_BIT;
  const auto hand_over = [&](uint32_t giver, uint32_t taker, VkAccessFlags access) {
    const VkBufferMemoryBarrier barrier{VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER,
                                        nullptr,
                                        0,
                                        access,
                                        giver,
                                        taker,
                                        shared_.handle,
                                        0,
                                        VK_WHOLE_SIZE};
    vkCmdPipelineBarrier(commands, transfer, transfer, 0, 0, nullptr, 1, &barrier, 0, nullptr);
  };
  if (is_shared) hand_over(VK_QUEUE_FAMILY_EXTERNAL, family_, VK_ACCESS_TRANSFER_READ_BIT);
  vkCmdCopyBuffer(commands, from.handle, to.handle, 1, &region);
  if (is_shared) hand_over(family_, VK_QUEUE_FAMILY_EXTERNAL, 0);

  const VkMemoryBarrier visible{
      VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_TRANSFER_WRITE_BIT,
      VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT | VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(commands, transfer, transfer | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &visible, 0, nullptr,
                       0, nullptr);
  check(vkEndCommandBuffer(commands), "record commands");

  const uint32_t semaphores = is_shared ? 1 : 0;
  const VkSubmitInfo submission{VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                nullptr,
                                semaphores,
                                &written_,
                                &transfer,
                                1,
                                &commands,
                                semaphores,
                                &read_};
  check(vkQueueSubmit(queue_, 1, &submission, VK_NULL_HANDLE), "submit commands");
}

void Renderer::take_shared(size_t slot) {
  const VkDeviceSize bytes = words_ * sizeof(uint32_t);
  copy(shared_, kept_, {0, slot * bytes, bytes});
}

void Renderer::take_staged(size_t slot) {
  const VkDeviceSize bytes = words_ * sizeof(uint32_t);
  copy(staging_, kept_, {slot * bytes, slot * bytes, bytes});
}

void Renderer::finish() {
  check(vkQueueWaitIdle(queue_), "finish its work");
  if (!submitted_.empty()) vkFreeCommandBuffers(device_, pool_, submitted_.size(), submitted_.data());
  submitted_.clear();
}

clkit::Span<uint32_t> Renderer::fetch() {
  std::fill_n(mapped_, slots * words_, UINT32_MAX);
  copy(kept_, staging_, {0, 0, slots * words_ * sizeof(uint32_t)});
  finish();
  return {mapped_, slots * words_};
}
