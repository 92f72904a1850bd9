#include <clkit/runtime/queue/slices.hpp>

#include <clkit/base/text.hpp>
#include <clkit/runtime/memory/allocation.hpp>
#include <clkit/runtime/program/offset_kernels.hpp>
#include <clkit/runtime/queue/queue_state.hpp>

#include <algorithm>

namespace clkit::detail {
namespace {

bool all_fit_sub_buffers(const Device& device, Span<const Argument> arguments) {
  return std::all_of(arguments.begin(), arguments.end(), [&](const Argument& argument) {
    const RawBuffer* buffer = buffer_of(argument);
    return !buffer || buffer->byte_offset() == 0 ||
           buffer->byte_offset() % device.info().buffer_alignment == 0;
  });
}

}  // namespace

const RawBuffer* buffer_of(const Argument& argument) {
  const auto* buffer = static_cast<const RawBuffer*>(argument.object);
  return argument.kind == Argument::Kind::buffer && buffer && !buffer->empty() ? buffer : nullptr;
}

StandIns::StandIns(const Queue& queue, const Kernel& kernel, Span<const Argument> arguments, bool guard)
    : queue_(queue),
      kernel_(&kernel),
      arguments_(arguments.begin(), arguments.end()),
      buffers_(arguments.size()) {
  for (size_t index = 0; guard && index < arguments.size(); ++index) {
    const RawBuffer* buffer = buffer_of(arguments[index]);
    const bool lacks_zones =
        buffer && (buffer->allocation().adopted || buffer->bytes() < buffer->allocation().bytes);
    if (lacks_zones && overlapping(index).size() == 1) replace_by_copy({index});
  }
  if (!all_fit_sub_buffers(queue.device(), this->arguments())) align();
}

/// This argument, and all that overlap it or each other.
std::vector<size_t> StandIns::overlapping(size_t index) const {
  std::vector<size_t> found = {index};
  for (size_t next = 0; next < found.size(); ++next) {
    for (size_t other = 0; other < arguments_.size(); ++other) {
      const RawBuffer* buffer = buffer_of(arguments_[other]);
      if (buffer && buffer->overlaps(*buffer_of(arguments_[found[next]])) &&
          !std::count(found.begin(), found.end(), other))
        found.push_back(other);
    }
  }
  return found;
}

/// One copy serves them all, so they overlap as before. The first of them is aligned in it.
void StandIns::replace_by_copy(const std::vector<size_t>& together) {
  const RawBuffer first = *buffer_of(arguments_[together[0]]);
  size_t start = SIZE_MAX, end = 0;
  for (size_t index : together) {
    const RawBuffer& buffer = *buffer_of(arguments_[index]);
    start = std::min(start, buffer.position());
    end = std::max(end, buffer.position() + buffer.bytes());
  }
  const size_t alignment = first.device().info().buffer_alignment, size = first.type().size;
  const size_t padding = (alignment - (first.position() - start) % alignment) % alignment;
  const Buffer<uint8_t> room(
      RawBuffer(first.device(), first.type(), (padding + end - start + size - 1) / size));

  for (size_t index : together) {
    const Buffer<uint8_t> original(*buffer_of(arguments_[index]));
    buffers_[index] = room.slice(padding + original.position() - start, original.bytes());
    queue_.copy(original, buffers_[index]);
    arguments_[index].object = static_cast<const RawBuffer*>(&buffers_[index]);
    // `const` can be cast away, but not `constant`.
    if (kernel_->parameters()[index].kind != Parameter::Kind::constant &&
        original.access() != CL_MEM_READ_ONLY)
      copies_.push_back({original, buffers_[index]});
  }
}

void StandIns::align() {
  const KernelState& original = kernel_->state();
  const DeviceInfo& device = original.device.info();
  const OffsetKernel* with_offsets = original.offset_kernels->find(original);
  if (!with_offsets) {
    notice(concat(original.name,
                  " cannot be compiled for slices at any offset, so it works on copies of them."
                  " It is quicker on whole() and offset()."));
  }
  const auto alignment = [&](size_t index) {
    return with_offsets ? with_offsets->alignments[index] : device.buffer_alignment;
  };
  const auto is_in_reach = [&](size_t index) {
    const RawBuffer* buffer = buffer_of(arguments_[index]);
    if (!buffer) return true;
    // What lies between the slice and the start of its sub-buffer counts as constant memory too.
    const size_t reach = buffer->byte_offset() % device.buffer_alignment + buffer->bytes();
    return buffer->byte_offset() % alignment(index) == 0 &&
           (original.parameters[index].kind != Parameter::Kind::constant || reach <= device.constant_memory);
  };

  for (size_t index = 0; index < arguments_.size(); ++index) {
    if (is_in_reach(index)) continue;
    std::vector<size_t> together = overlapping(index);
    const auto is_input = [&](size_t each) { return only_reads(original.parameters[each]); };
    if (std::all_of(together.begin(), together.end(), is_input)) together.resize(1);
    replace_by_copy(together);
  }
  for (size_t index = 0; index < arguments_.size(); ++index) {
    if (is_in_reach(index)) continue;
    throw Error(
        concat("cannot run ", original.name, ": the slice for `", original.parameters[index].declaration(),
               "` must start at a multiple of ", alignment(index),
               " bytes, and it overlaps another argument so that"
               " no copy aligns both. Pass whole() and offset(), and read vectors with vload4 and its kin."),
        CL_MISALIGNED_SUB_BUFFER_OFFSET);
  }
  if (!all_fit_sub_buffers(original.device, arguments())) kernel_ = &with_offsets->kernel;
}

Event StandIns::copy_back(Event launched) const {
  for (auto each = copies_.rbegin(); each != copies_.rend(); ++each)
    launched = queue_.copy(each->copy, each->original);
  return launched;
}

Event start_on_slices(const Queue& queue, const Kernel& kernel, const Grid& grid,
                      Span<const Argument> arguments) {
  if (all_fit_sub_buffers(queue.device(), arguments)) return start_kernel(queue, kernel, grid, arguments);
  check_arguments(kernel.state(), arguments);
  const std::lock_guard<std::mutex> lock(queue.state().slices_mutex);
  const StandIns stand_ins(queue, kernel, arguments, /*guard*/ false);
  return stand_ins.copy_back(start_kernel(queue, stand_ins.kernel(), grid, stand_ins.arguments()));
}

}  // namespace clkit::detail
