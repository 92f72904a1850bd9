#include <clkit/runtime/range.hpp>

#include <clkit/base/shape.hpp>
#include <clkit/base/text.hpp>
#include <clkit/runtime/debug/mode.hpp>
#include <clkit/runtime/program/kernel_state.hpp>

#include <algorithm>

namespace clkit {
namespace {

using Sizes = Range::Sizes;

std::string dimensions_text(const Sizes& sizes, int dimensions) {
  return join(std::vector<size_t>(sizes.begin(), sizes.begin() + dimensions), "x");
}

size_t power_of_two_above(size_t count, size_t limit) {
  size_t size = 1;
  while (size < count && 2 * size <= limit) size *= 2;
  return size;
}

// Wide in x, so that neighbours touch neighbouring memory, and no larger than the work.
Sizes good_group(const detail::KernelState& kernel, const Range& range) {
  const Sizes& limits = kernel.device.info().max_group_shape;
  const Sizes& items = range.items();
  size_t room = std::min(kernel.device.traits().group_size, kernel.max_group_size);
  if (range.dimensions() == 1) return {power_of_two_above(SIZE_MAX, std::min(room, limits[0])), 1, 1};

  Sizes group{};
  for (size_t axis = 0; axis < 3; ++axis) {
    const size_t row_limit = axis == 0 && items[1] * items[2] >= 8 ? 32 : room;
    group[axis] = power_of_two_above(items[axis], std::min({room, row_limit, limits[axis]}));
    room /= group[axis];
  }
  return group;
}

void check_group(const detail::KernelState& kernel, const Sizes& group, int dimensions) {
  const DeviceInfo& device = kernel.device.info();
  const auto refuse = [&](cl_int code, const std::string& cause) {
    throw Error(
        concat("cannot run ", kernel.name, " in groups of ", dimensions_text(group, dimensions), ": ", cause),
        code);
  };

  const bool lacks_axis =
      std::any_of(group.begin() + dimensions, group.end(), [](size_t n) { return n > 1; });
  if (kernel.required_group[0] != 0 && (group != kernel.required_group || lacks_axis)) {
    refuse(CL_INVALID_WORK_GROUP_SIZE,
           "its reqd_work_group_size is " + dimensions_text(kernel.required_group, 3));
  }
  const double size = 1.0 * group[0] * group[1] * group[2];
  if (size > device.max_group_size) {
    refuse(CL_INVALID_WORK_GROUP_SIZE, concat("that is ", size, " work-items, and the device's limit is ",
                                              device.max_group_size, " (CL_DEVICE_MAX_WORK_GROUP_SIZE)"));
  }
  for (size_t axis = 0; axis < 3; ++axis) {
    if (group[axis] <= device.max_group_shape[axis]) continue;
    refuse(CL_INVALID_WORK_ITEM_SIZE,
           concat("dimension ", axis, " has ", group[axis], ", and its limit is ",
                  device.max_group_shape[axis], " (CL_DEVICE_MAX_WORK_ITEM_SIZES)"));
  }
  if (size > kernel.max_group_size && !kernel.device.traits().understates_kernel_groups) {
    refuse(CL_INVALID_WORK_GROUP_SIZE, concat("that is ", size, " work-items, and this kernel's limit is ",
                                              kernel.max_group_size, " (CL_KERNEL_WORK_GROUP_SIZE)"));
  }
}

}  // namespace

void detail::throw_bad_size(int64_t size) {
  throw Error(concat("a range cannot have ", size, " work-items"), CL_INVALID_GLOBAL_WORK_SIZE);
}

void detail::throw_bad_size(uint64_t size) {
  throw Error(concat("a range of ", size, " work-items is too long for this host"),
              CL_INVALID_GLOBAL_WORK_SIZE);
}

Range Range::groups(size_t x, size_t y, size_t z) const {
  Range range = *this;
  range.group_ = {x, y, z};
  for (int axis = 0; axis < 3; ++axis) {
    if (range.group_[axis] != 0 && (axis < dimensions_ || range.group_[axis] == 1)) continue;
    throw Error(concat("a range of ", dimensions_text(items_, dimensions_), " cannot have groups of ",
                       dimensions_text(range.group_, 3)),
                CL_INVALID_WORK_GROUP_SIZE);
  }
  return range;
}

detail::Grid detail::plan_grid(const KernelState& kernel, const Range& range) {
  Grid grid{range.dimensions(), range.items(), range.has_group() ? range.group() : kernel.required_group};
  if (grid.group[0] == 0 && range.rounds_up()) grid.group = good_group(kernel, range);
  if (grid.group[0] != 0) check_group(kernel, grid.group, grid.dimensions);

  const size_t most_items = kernel.device.info().address_bits == 32 ? UINT32_MAX : SIZE_MAX;
  for (size_t axis = 0; axis < 3; ++axis) {
    const size_t step = std::max<size_t>(grid.group[axis], 1);
    if (grid.items[axis] > most_items - (step - 1)) {
      throw Error(concat("cannot run ", kernel.name, " on ", dimensions_text(range.items(), grid.dimensions),
                         " work-items: the device counts up to ", most_items, ". Was the size negative?"),
                  CL_INVALID_GLOBAL_WORK_SIZE);
    }
    if (range.rounds_up()) grid.items[axis] = round_up(grid.items[axis], step);
    if (grid.items[axis] % step != 0) {
      throw Error(
          concat("cannot run ", kernel.name, ": ", dimensions_text(grid.items, grid.dimensions),
                 " work-items do not divide into groups of ", dimensions_text(grid.group, grid.dimensions),
                 ". Launch with clkit::cover(), which rounds up, and guard the index in the kernel."),
          CL_INVALID_WORK_GROUP_SIZE);
    }
  }

  // gdb then stops for each work-item. They stay as many as without it, so that a bug stays too.
  if (debugging_in_gdb() && !range.has_group() && kernel.required_group[0] == 0) grid.group = {1, 1, 1};
  return grid;
}

std::string detail::describe(const Grid& grid) {
  return concat(dimensions_text(grid.items, grid.dimensions), " work-items",
                grid.group[0] ? " in groups of " + dimensions_text(grid.group, grid.dimensions) : "");
}

}  // namespace clkit
