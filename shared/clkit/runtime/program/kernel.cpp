#include <clkit/runtime/kernel.hpp>

#include <clkit/base/text.hpp>
#include <clkit/runtime/program/kernel_state.hpp>
#include <clkit/runtime/program/source_lines.hpp>

#include <algorithm>

namespace clkit {
namespace {

Parameter::Kind kind_of(const std::string& type_name, cl_kernel_arg_address_qualifier space) {
  if (starts_with(type_name, "image") && ends_with(type_name, "_t")) return Parameter::Kind::image;
  if (type_name == "sampler_t") return Parameter::Kind::sampler;
  switch (space) {
    case CL_KERNEL_ARG_ADDRESS_GLOBAL: return Parameter::Kind::global;
    case CL_KERNEL_ARG_ADDRESS_CONSTANT: return Parameter::Kind::constant;
    case CL_KERNEL_ARG_ADDRESS_LOCAL: return Parameter::Kind::local;
    default: return Parameter::Kind::value;
  }
}

Parameter read_parameter(cl_kernel kernel, cl_uint index, const std::string& code) {
  Parameter parameter;
  cl_kernel_arg_address_qualifier space;
  if (clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space, nullptr) !=
      CL_SUCCESS) {
    return parameter;  // drivers need not keep signatures in binaries
  }

  const std::string type = detail::query_text(clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_TYPE_NAME);
  parameter.name = detail::query_text(clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_NAME);
  parameter.type_name = trim(type.substr(0, type.find('*')));
  parameter.kind = kind_of(parameter.type_name, space);
  parameter.type = ElementType::named(parameter.type_name);
  if (!parameter.type.known()) parameter.type = detail::see_through_typedef(code, parameter.type_name);
  parameter.is_const =
      CL_KERNEL_ARG_TYPE_CONST & detail::query_value<cl_kernel_arg_type_qualifier>(
                                     clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER);
  return parameter;
}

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

std::vector<Parameter> detail::read_parameters(cl_kernel kernel, const std::string& code) {
  std::vector<Parameter> parameters(query_value<cl_uint>(clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS));
  for (cl_uint index = 0; index < parameters.size(); ++index)
    parameters[index] = read_parameter(kernel, index, code);
  return parameters;
}

detail::KernelState::KernelState(const Device& owner, KernelHandle adopted, std::vector<Parameter> signature,
                                 SourceFacts source)
    : device(owner),
      handle(std::move(adopted)),
      name(query_text(clGetKernelInfo, handle.get(), CL_KERNEL_FUNCTION_NAME)),
      parameters(std::move(signature)),
      // Some drivers report a kernel limit above the device's own.
      max_group_size(
          std::min(query_on_device<size_t>(*this, CL_KERNEL_WORK_GROUP_SIZE), owner.info().max_group_size)),
      required_group(query_on_device<Range::Sizes>(*this, CL_KERNEL_COMPILE_WORK_GROUP_SIZE)),
      local_memory(query_on_device<cl_ulong>(*this, CL_KERNEL_LOCAL_MEM_SIZE)),
      facts(source) {
  if (compiles_at_launch(device)) history.emplace(device, name);
}

const std::string& Kernel::name() const { return state().name; }

const std::vector<Parameter>& Kernel::parameters() const { return state().parameters; }

std::string Kernel::signature() const {
  std::vector<std::string> declarations;
  for (const Parameter& parameter : parameters()) declarations.push_back(parameter.declaration());
  return concat(name(), "(", join(declarations), ")");
}

size_t Kernel::max_group_size() const { return state().max_group_size; }

uint64_t Kernel::local_memory() const { return state().local_memory; }

uint64_t Kernel::private_memory() const {
  return query_on_device<cl_ulong>(state(), CL_KERNEL_PRIVATE_MEM_SIZE);
}

const Device& Kernel::device() const { return state().device; }

cl_kernel Kernel::get() const { return state().handle.get(); }

}  // namespace clkit
