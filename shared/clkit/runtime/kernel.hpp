#pragma once

#include <clkit/base/element.hpp>
#include <clkit/runtime/device.hpp>

#include <memory>

namespace clkit {

/// One parameter of a kernel, as the device's compiler sees it.
struct Parameter {
  enum class Kind { unknown, value, global, constant, local, image, sampler };

  Kind kind = Kind::unknown;
  std::string name;
  std::string type_name;  // "float", "real", "image2d_t"; for a pointer, what it points to
  ElementType type;       // what that name stands for. A struct has only a size, and void has none
  bool is_const = false;  // the kernel only reads through it

  bool is_pointer() const { return kind == Kind::global || kind == Kind::constant || kind == Kind::local; }
  /// "global const float* a".
  std::string declaration() const;
};

namespace detail {
struct KernelState;
}

/// A compiled kernel, from Program::kernel(). Several threads may launch one Kernel at once.
class Kernel {
 public:
  explicit Kernel(std::shared_ptr<detail::KernelState> state) : state_(std::move(state)) {}

  const std::string& name() const;
  const std::vector<Parameter>& parameters() const;
  /// "add(global const float* a, uint n)".
  std::string signature() const;

  /// The largest group that the driver promises to run.
  size_t max_group_size() const;
  /// Bytes of `local` arrays for each group.
  uint64_t local_memory() const;
  /// Bytes that each work-item keeps outside registers, as far as the driver tells.
  uint64_t private_memory() const;

  const Device& device() const;
  cl_kernel get() const;
  detail::KernelState& state() const { return detail::usable(state_.get(), "Kernel"); }

 private:
  std::shared_ptr<detail::KernelState> state_;
};

}  // namespace clkit
