#include <clkit/runtime/program/offset_kernels.hpp>

#include <clkit/base/text.hpp>
#include <clkit/runtime/program/offset_text.hpp>
#include <clkit/runtime/trace/timeline.hpp>

#include <algorithm>

namespace clkit::detail {
namespace {

/// From OpenCL C 2.0 on a program may have `global` variables, which a second one would not share.
bool has_variables(const Build& build) {
  constexpr cl_program_build_info total_size = 0x1185;
  size_t bytes = 0;
  if (contains(build.notes.options, "-cl-std=") && !contains(build.notes.options, "-cl-std=CL1"))
    clGetProgramBuildInfo(build.handle.get(), build.device.get(), total_size, sizeof bytes, &bytes, nullptr);
  return bytes > 0;
}

/// A type's size is a multiple of its alignment, so the size's lowest bit is always enough.
size_t alignment_of(ElementType type) { return std::max<size_t>(type.size & -type.size, 1); }

}  // namespace

OffsetKernels::OffsetKernels(const Build& original, std::string text)
    : OffsetKernels(original, SavedOffsets{}) {
  if (!has_variables(original)) text_ = std::move(text);
}

OffsetKernels::OffsetKernels(const Build& original, SavedOffsets saved)
    : build_(original.device, original.notes.name, original.notes.options),
      signatures_(original.notes.signatures),
      saved_(std::move(saved)) {}

bool OffsetKernels::prepare() {
  if (is_built_) return *is_built_;
  const HostActivity traced({Category::build, build_.notes.name, "compile for slices at any offset"});
  is_built_ = text_.empty()
                  ? !saved_.binary.empty() && build_.restore(saved_.binary) == CL_SUCCESS
                  : build_.compile_quietly(with_offsets(text_, signatures_, saved_.casts)) == CL_SUCCESS;
  text_.clear();
  return *is_built_;
}

std::optional<OffsetKernel> OffsetKernels::make(const KernelState& original) const {
  const std::vector<Parameter>& parameters = original.parameters;
  const size_t count = parameters.size() + std::count_if(parameters.begin(), parameters.end(), takes_buffer);
  // OpenCL leaves it to each driver whether a kernel with `local` arrays may be called. NVIDIA's allows it.
  const bool may_be_called = original.local_memory == 0 || original.device.traits().nvidia_sm > 0;
  KernelHandle handle = may_be_called ? build_.kernel(caller_of(original.name)) : KernelHandle();
  if (!handle.get()) handle = build_.kernel(original.name);
  if (!handle.get() || count == parameters.size() ||
      query_value<cl_uint>(clGetKernelInfo, handle.get(), CL_KERNEL_NUM_ARGS) != count) {
    return std::nullopt;
  }

  const auto state =
      std::make_shared<KernelState>(original.device, std::move(handle), parameters, original.facts);
  state->name = original.name;
  state->takes_offsets = true;
  OffsetKernel made{Kernel(state), {}};
  for (const Parameter& parameter : parameters) {
    const auto cast = saved_.casts.find({original.name, parameter.name});
    const size_t alignment =
        std::max(alignment_of(parameter.type), cast == saved_.casts.end() ? 1 : cast->second);
    made.alignments.push_back(std::min(alignment, original.device.info().buffer_alignment));
  }
  return made;
}

const OffsetKernel* OffsetKernels::find(const KernelState& original) {
  const std::lock_guard<std::mutex> lock(mutex_);
  auto found = kernels_.find(original.name);
  if (found == kernels_.end())
    found = kernels_.emplace(original.name, prepare() ? make(original) : std::nullopt).first;
  return found->second ? &*found->second : nullptr;
}

SavedOffsets OffsetKernels::save() {
  const std::lock_guard<std::mutex> lock(mutex_);
  if (saved_.binary.empty() && prepare()) saved_.binary = build_.snapshot().binary;
  return saved_;
}

}  // namespace clkit::detail
