#include <clkit/runtime/debug/guard_zones.hpp>

#include <clkit/base/shape.hpp>
#include <clkit/base/text.hpp>
#include <clkit/runtime/debug/mode.hpp>
#include <clkit/runtime/device/device_state.hpp>
#include <clkit/runtime/memory/allocation.hpp>

#include <algorithm>
#include <atomic>

namespace clkit::detail {
namespace {

constexpr size_t smallest_zone = 16 << 10, largest_zone = 256 << 10;
constexpr uint8_t poison = 0xFF;  // a NaN in every floating-point type

// A queue apart from the user's, which may be held back, timed or traced.
cl_command_queue inspection_queue(const Device& device) {
  cl_context context = device.context();
  const std::lock_guard<std::mutex> lock(device.state().context_mutex);
  QueueHandle& queue = device.state().inspection_queue;
  cl_int status = CL_SUCCESS;
  if (!queue.get()) queue = QueueHandle(clCreateCommandQueue(context, device.get(), 0, &status));
  check(status, "make a queue for the debug build's checks");
  return queue.get();
}

std::vector<uint8_t> fetch(const Device& device, cl_mem memory, size_t start, size_t count) {
  std::vector<uint8_t> bytes(count);
  check(clEnqueueReadBuffer(inspection_queue(device), memory, CL_TRUE, start, count, bytes.data(), 0, nullptr,
                            nullptr),
        "inspect a buffer");
  return bytes;
}

void poison_between(cl_command_queue queue, cl_mem block, size_t start, size_t bytes) {
  const uint32_t word = poison * 0x01010101u;  // drivers fill words faster than bytes
  const size_t piece = std::min(bytes, round_up(reach_of_fill / 2, sizeof word));
  cl_int status = clEnqueueFillBuffer(queue, block, &word, sizeof word, start, piece, 0, nullptr, nullptr);
  for (size_t done = piece; done < bytes && status == CL_SUCCESS; done += std::min(piece, bytes - done))
    status = clEnqueueCopyBuffer(queue, block, block, start, start + done, std::min(piece, bytes - done), 0,
                                 nullptr, nullptr);
  if (status != CL_SUCCESS) throw_status(status, "allocate " + describe_bytes(bytes));
}

// Each buffer has its own pattern, or `out[i] = in[i]` would copy one zone onto another unseen. Reals
// get a signalling NaN: it spoils a result that reads it, and `x[i] *= 2` changes its bits.
std::vector<uint8_t> next_pattern(Scalar scalar, size_t size) {
  static std::atomic<unsigned> serial{0};
  const uint8_t mark = 0x81 + serial++ % 0x7D;
  std::vector<uint8_t> element{mark};
  if (scalar == Scalar::float16) element = {mark, 0x7D};
  if (scalar == Scalar::float32) element = {mark, mark, 0xA5, 0x7F};
  if (scalar == Scalar::float64) element = {mark, mark, mark, mark, mark, mark, 0xF5, 0x7F};

  std::vector<uint8_t> pattern(size);
  for (size_t i = 0; i < size; ++i) pattern[i] = element[i % element.size()];
  return pattern;
}

}  // namespace

size_t GuardZones::size_for(const Device& device, size_t bytes) {
  // A simulator checks every access itself, and zones would hide an overrun from it.
  if (!debugging() || device.traits().simulator) return 0;
  const size_t size = round_up(std::clamp(bytes, smallest_zone, largest_zone),
                               std::max(smallest_zone, device.info().buffer_alignment));
  if (std::min<uint64_t>(device.info().max_allocation, SIZE_MAX) - bytes >= 2 * size) return size;
  notice(
      concat("a buffer of ", describe_bytes(bytes), " leaves no room for guard zones, and is not checked"));
  return 0;
}

GuardZones::GuardZones(const Device& device, MemoryHandle block, size_t bytes, ElementType type)
    : device_(device),
      block_(std::move(block)),
      bytes_(bytes),
      pattern_(next_pattern(type.scalar, size_for(device, bytes))) {
  poison_between(inspection_queue(device), block_.get(), size(), round_up(bytes, sizeof(uint32_t)));
  lay(0);
  lay(size() + bytes_);
}

void GuardZones::lay(size_t start) const {
  cl_command_queue queue = inspection_queue(device_);
  check(clEnqueueWriteBuffer(queue, block(), CL_TRUE, start, size(), pattern_.data(), 0, nullptr, nullptr),
        "lay a guard zone");
  check(clFinish(queue), "lay a guard zone");
}

std::optional<GuardZones::Damage> GuardZones::inspect(size_t start) const {
  const std::vector<uint8_t> zone = fetch(device_, block(), start, size());
  if (zone == pattern_) return std::nullopt;
  lay(start);

  size_t first = 0, last = size() - 1;
  while (zone[first] == pattern_[first]) ++first;
  while (zone[last] == pattern_[last]) --last;
  const size_t to_edge = start == 0 ? first : size() - 1 - last;
  const int64_t origin = static_cast<int64_t>(start) - static_cast<int64_t>(size());
  return Damage{origin + static_cast<int64_t>(first), origin + static_cast<int64_t>(last),
                to_edge < sizeof(double)};
}

std::optional<GuardZones::Damage> GuardZones::find_damage() const {
  const std::optional<Damage> before = inspect(0), after = inspect(size() + bytes_);
  return after ? after : before;
}

bool holds_only_poison(const RawBuffer& buffer) {
  if (buffer.allocation().adopted) return false;  // it was never poisoned, and the host may be barred from it
  for (size_t start = 0; start < buffer.bytes(); start += smallest_zone) {
    const std::vector<uint8_t> part = fetch(buffer.device(), buffer.parent(), buffer.byte_offset() + start,
                                            std::min(smallest_zone, buffer.bytes() - start));
    if (part != std::vector<uint8_t>(part.size(), poison)) return false;
  }
  return true;
}

}  // namespace clkit::detail
