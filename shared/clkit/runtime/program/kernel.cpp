#include <clkit/runtime/kernel.hpp>

#include <clkit/base/text.hpp>
#include <clkit/runtime/program/kernel_state.hpp>

#include <algorithm>

namespace clkit {
namespace {

template <class T>
T query_on_device(const detail::KernelState& kernel, cl_kernel_work_group_info key) {
  return detail::query_value<T>(clGetKernelWorkGroupInfo, kernel.handle.get(), kernel.device.get(), key);
}

}  // namespace

std::string Parameter::declaration() const {
  const std::string pointer = concat(type_name, "* ", name);
  switch (kind) {
    case Kind::unknown: return "?";
    case Kind::global: return (is_const ? "global const " : "global ") + pointer;
    case Kind::constant: return "constant " + pointer;
    case Kind::local: return "local " + pointer;
    default: return concat(type_name, " ", name);
  }
}

detail::KernelState::KernelState(const Device& owner, KernelHandle adopted, std::vector<Parameter> declared,
                                 SourceFacts source)
    : device(owner),
      handle(std::move(adopted)),
      name(query_text(clGetKernelInfo, handle.get(), CL_KERNEL_FUNCTION_NAME)),
      parameters(std::move(declared)),
      // Some drivers report a kernel limit above the device's own.
      max_group_size(
          std::min(query_on_device<size_t>(*this, CL_KERNEL_WORK_GROUP_SIZE), owner.info().max_group_size)),
      required_group(query_on_device<Range::Sizes>(*this, CL_KERNEL_COMPILE_WORK_GROUP_SIZE)),
      local_memory(query_on_device<cl_ulong>(*this, CL_KERNEL_LOCAL_MEM_SIZE)),
      facts(source) {
  if (compiles_at_launch(device)) history.emplace(device, name);
}

std::string detail::KernelState::signature() const {
  std::vector<std::string> declarations;
  for (const Parameter& parameter : parameters) declarations.push_back(parameter.declaration());
  return concat(name, "(", join(declarations), ")");
}

const std::string& Kernel::name() const { return state().name; }

const std::vector<Parameter>& Kernel::parameters() const { return state().parameters; }

std::string Kernel::signature() const { return state().signature(); }

size_t Kernel::max_group_size() const { return state().max_group_size; }

uint64_t Kernel::local_memory() const { return state().local_memory; }

uint64_t Kernel::private_memory() const {
  return query_on_device<cl_ulong>(state(), CL_KERNEL_PRIVATE_MEM_SIZE);
}

const Device& Kernel::device() const { return state().device; }

cl_kernel Kernel::get() const { return state().handle.get(); }

}  // namespace clkit
