#include <clkit/sample.hpp>

#include <algorithm>

namespace {

using Words = clkit::Span<uint32_t>;

/// The memory on each side. Every transfer uses the first `count` words of it.
struct Memories {
  Words pageable, pinned;
  clkit::Buffer<uint32_t> on_device, also_on_device;
  size_t count;
};

/// One way to move data.
struct Route {
  const char* name;
  enum Direction { to_device, to_host, within_device } direction;
  Words Memories::*host_side;
  bool mapped = false, by_kernel = false;
};

constexpr Route routes[] = {
    {"write-pageable", Route::to_device, &Memories::pageable},
    {"write-pinned", Route::to_device, &Memories::pinned},
    {"write-mapped", Route::to_device, &Memories::pageable, /*mapped*/ true},
    {"read-pageable", Route::to_host, &Memories::pageable},
    {"read-pinned", Route::to_host, &Memories::pinned},
    {"read-mapped", Route::to_host, &Memories::pageable, /*mapped*/ true},
    {"copy-command", Route::within_device, &Memories::pageable},
    {"copy-kernel", Route::within_device, &Memories::pageable, /*mapped*/ false, /*by_kernel*/ true},
};

void transfer(const clkit::Queue& queue, const clkit::Kernel& copy, const Route& route,
              const Memories& memories) {
  const Words host((memories.*route.host_side).data(), memories.count);
  const clkit::Buffer<uint32_t> buffer = memories.on_device.slice(0, memories.count);
  const clkit::Buffer<uint32_t> other = memories.also_on_device.slice(0, memories.count);

  if (route.direction == Route::within_device && route.by_kernel) {
    queue.run(copy, clkit::cover(memories.count / 4), other, buffer, memories.count / 4);
  } else if (route.direction == Route::within_device) {
    queue.copy(other, buffer);
  } else if (route.direction == Route::to_device && route.mapped) {
    const clkit::Mapping<uint32_t> mapping = queue.map(buffer, clkit::Access::write);
    std::copy(host.begin(), host.end(), mapping.begin());
  } else if (route.direction == Route::to_device) {
    queue.write(host, buffer);
  } else if (route.mapped) {
    const clkit::Mapping<uint32_t> mapping = queue.map(other, clkit::Access::read);
    std::copy(mapping.begin(), mapping.end(), host.begin());
  } else {
    queue.read(other, host);
  }
}

// A copy within the device reads and writes its memory. The link to the host has no measured peak.
clkit::Work work_of(const Route& route, size_t count) {
  const double bytes = 1.0 * count * sizeof(uint32_t);
  return route.direction == Route::within_device ? clkit::Work().bytes(2 * bytes)
                                                 : clkit::Work().items(bytes, "B");
}

}  // namespace

int main(int argc, char** argv) try {
  // Options
  bool sweep = false;
  clkit::Sample sample(argc, argv, "Measures copies to, from and within the device. --size is in bytes.",
                       {clkit::option("sweep", sweep, "also measure smaller sizes, from 1 KiB up")});
  const clkit::Queue& queue = sample.queue();
  const size_t count = 4 * clkit::divide_up(sample.size({16 * 1001, 32 << 20, 256 << 20}), 16);
  sample.print("Each transfer moves ", clkit::describe_bytes(count * sizeof(uint32_t)), ".");

  // Data. Pinned memory is a buffer that stays mapped, and is used as a host array.
  const clkit::Mapping<uint32_t> pinned =
      queue.map(clkit::Buffer<uint32_t>(sample.device(), count, clkit::Memory::pinned));
  const std::vector<uint32_t> data = sample.random().uniform<uint32_t>(count);
  std::vector<uint32_t> pageable(count);
  Memories memories{{pageable.data(), count}, pinned, {sample.device(), count}, queue.upload(data), count};
  const clkit::Kernel copy = clkit::Program(sample.device(), "copy.cl").kernel("copy");

  // Check that each route delivers the data, into memory that did not hold it.
  for (const Route& route : routes) {
    const Words host = memories.*route.host_side;
    for (size_t i = 0; i < count; ++i) host[i] = route.direction == Route::to_device ? data[i] : ~data[i];
    sample.poison(memories.on_device);
    transfer(queue, copy, route, memories);
    sample.check(route.name, route.direction == Route::to_host
                                 ? clkit::compare(host, data)
                                 : clkit::compare(queue.download(memories.on_device), data));
  }

  // Timing
  for (const Route& route : routes) {
    for (size_t part = sweep ? 256 : count; part < 16 * count; part *= 16) {
      memories.count = std::min(part, count);
      const std::string size = sweep ? " " + clkit::describe_bytes(memories.count * sizeof(uint32_t)) : "";
      sample.time(route.name + size, work_of(route, memories.count),
                  [&] { transfer(queue, copy, route, memories); });
    }
  }
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
