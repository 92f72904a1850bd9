#pragma once

#include <clkit/runtime/buffer.hpp>

#include <optional>

namespace clkit::detail {

/// A block of device memory: a zone of known bytes, the buffer's own bytes, and another zone.
class GuardZones {
 public:
  /// Bytes that were overwritten, counted from the buffer's start.
  struct Damage {
    int64_t first, last;
    bool reaches_edge;  // so the writes may have gone further
  };

  /// The size of each zone for a buffer of this size; 0 if it is to have none.
  static size_t size_for(const Device& device, size_t bytes);

  /// Lays the zones in `block`, and poisons the `bytes` between them.
  GuardZones(const Device& device, MemoryHandle block, size_t bytes, ElementType type);

  cl_mem block() const { return block_.get(); }
  size_t size() const { return pattern_.size(); }

  /// The damage after the buffer, or else before it. Repairs both, so that each is reported once.
  std::optional<Damage> find_damage() const;

 private:
  std::optional<Damage> inspect(size_t start) const;
  void lay(size_t start) const;

  Device device_;
  MemoryHandle block_;
  size_t bytes_;
  std::vector<uint8_t> pattern_;
};

/// Whether every bit of the buffer is set, as in a new one.
bool holds_only_poison(const RawBuffer& buffer);

}  // namespace clkit::detail
